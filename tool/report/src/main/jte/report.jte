@import dev.pgduel.report.document.Report
@import dev.pgduel.report.document.Table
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
        <li>${warning.labelled()}</li>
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
@for(Report.Section section : report.inReadingOrder())
  @if(section.folded())
    <details>
      <summary>${section.title()}</summary>
      @template.section(section)
    </details>
  @else
    <section>
      @if(section.role() != Report.Role.LEADING_CHART)
        <h2>${section.title()}</h2>
      @endif
      @template.section(section)
    </section>
  @endif
@endfor
</main>
</body>
</html>
