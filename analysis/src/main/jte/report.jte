@import dev.pgduel.analysis.render.Svg
@import dev.pgduel.analysis.report.Block
@import dev.pgduel.analysis.report.Chart
@import dev.pgduel.analysis.report.Flame
@import dev.pgduel.analysis.report.Report
@import dev.pgduel.analysis.report.Table
@param Report report
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>${report.title()}</title>
@template.style()
</head>
<body>
<header>
  <h1>${report.title()}</h1>
  <div id="answer">
    @for(String sentence : report.conclusion().opening())
      <p>${sentence}</p>
    @endfor
    @for(Table table : report.conclusion().tables())
      @template.table(table)
    @endfor
    @for(String sentence : report.conclusion().closing())
      <p>${sentence}</p>
    @endfor
  </div>
  @if(!report.warnings().isEmpty())
    <ul id="warnings">
      @for(var warning : report.warnings())
        <li><b>Warning (${warning.kind().toString()}):</b> ${warning.message()}</li>
      @endfor
    </ul>
  @endif
</header>
<main>
<p class="note">${report.conditions()}</p>
<ul id="findings">
  @for(String finding : report.findings())
    <li>${finding}</li>
  @endfor
</ul>
@for(Report.Section section : report.sections())
  <section>
    <h2>${section.title()}</h2>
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
        @template.table(table)
      @elseif(block instanceof Flame flame)
        @template.flame(flame)
      @elseif(block instanceof Block.Code code)
        <pre>${code.text()}</pre>
      @endif
    @endfor
  </section>
@endfor
</main>
</body>
</html>
