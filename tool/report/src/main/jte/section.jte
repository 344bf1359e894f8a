@import dev.pgduel.report.render.Svg
@import dev.pgduel.report.document.Block
@import dev.pgduel.report.document.Chart
@import dev.pgduel.report.document.Flame
@import dev.pgduel.report.document.Report
@import dev.pgduel.report.document.Table
@param Report.Section section
@if(!section.note().isEmpty())
  <p class="note">${section.note()}</p>
@endif
<div class="charts">
  @for(Chart chart : section.charts())
    <figure class="${chart.guides() == null ? "free" : "lined-up"}" aria-label="${chart.title()}">
      @if(section.charts().size() == 1 || chart.guides() != null)
        <div class="wide">$unsafe{Svg.of(chart, Svg.Size.WIDE)}</div>
      @endif
      <div class="narrow">$unsafe{Svg.of(chart, Svg.Size.NARROW)}</div>
    </figure>
  @endfor
</div>
@for(Block block : section.blocks())
  @if(block instanceof Table table)
    !{Table.Varying varying = table.varying();}
    @if(!varying.table().isEmpty())
      @template.table(varying.table())
    @endif
    @if(!varying.caption().isEmpty())
      <p class="note">${varying.caption()}</p>
    @endif
  @elseif(block instanceof Flame flame)
    @template.flame(flame)
  @elseif(block instanceof Block.Code code)
    <pre>${code.text()}</pre>
  @endif
@endfor
