@import dev.pgduel.report.document.Table
@param Table table
<div class="scroll" tabindex="0">
<table>
  @if(table.hasHeadings())
    <thead><tr>
      @for(Table.Heading heading : table.headings())
        <th scope="col" class="${heading.numeric() ? "number" : "text"}">${heading.text()}</th>
      @endfor
    </tr></thead>
  @endif
  <tbody>
  @for(var row : table.rows())
    <tr>@for(int i = 0; i < row.size(); i++)<td class="${table.headings().get(i).numeric() ? "number" : "text"}">${row.get(i)}</td>@endfor</tr>
  @endfor
  </tbody>
</table>
</div>
