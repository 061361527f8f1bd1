<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{% from "word_parts/runs.xml" import written %}
{% macro paragraph(one) %}<w:p><w:pPr><w:pStyle w:val="{{ one.style }}"/></w:pPr>{{ written(one.runs) }}</w:p>{% endmacro %}
<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>
{% for block in blocks %}
{% if block.rows is defined %}
<w:tbl>
  <w:tblPr><w:tblW w:w="5000" w:type="pct"/><w:tblLayout w:type="fixed"/></w:tblPr>
  <w:tblGrid>{% for width in block.widths %}<w:gridCol w:w="{{ width * 9 // 5 }}"/>{% endfor %}</w:tblGrid>
  {% for cells in block.rows %}
  <w:tr>
    {% for cell in cells %}
    <w:tc><w:tcPr><w:tcW w:w="{{ block.widths[loop.index0] }}" w:type="pct"/></w:tcPr>{% for one in cell %}{{ paragraph(one) }}{% endfor %}</w:tc>
    {% endfor %}
  </w:tr>
  {% endfor %}
</w:tbl>
<w:p/>
{% else %}
{{ paragraph(block) }}
{% endif %}
{% endfor %}
</w:body></w:document>
