@import dev.pgduel.report.document.Flame
@param Flame flame
<h3>${flame.title()}</h3>
<div class="flame" style="height: ${flame.levels() * 17}px">
@for(Flame.Frame frame : flame.frames())
<div title="${frame.name()}: ${frame.width()}%" style="top: ${frame.depth() * 17}px; left: ${frame.left()}%; width: ${frame.width()}%">${frame.name()}</div>
@endfor
</div>
