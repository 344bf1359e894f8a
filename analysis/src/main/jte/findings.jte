@import dev.pgduel.analysis.report.Report
@param Report report
<p class="note">${report.conditions()}</p>
<ul id="findings">
  @if(report.headline() != null)
    @for(String sentence : report.answer())
      <li>${sentence}</li>
    @endfor
  @endif
  @for(String finding : report.findings())
    <li>${finding}</li>
  @endfor
</ul>
