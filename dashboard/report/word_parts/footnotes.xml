<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{% from "word_parts/runs.xml" import written %}
<w:footnotes xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
  <w:footnote w:type="separator" w:id="-1"><w:p><w:r><w:separator/></w:r></w:p></w:footnote>
  <w:footnote w:type="continuationSeparator" w:id="0"><w:p><w:r><w:continuationSeparator/></w:r></w:p></w:footnote>
  {% for runs in footnotes %}
  <w:footnote w:id="{{ loop.index }}"><w:p>
    <w:pPr><w:pStyle w:val="FootnoteText"/></w:pPr>
    <w:r><w:rPr><w:rStyle w:val="FootnoteReference"/></w:rPr><w:footnoteRef/></w:r>
    <w:r><w:t xml:space="preserve"> </w:t></w:r>
    {{ written(runs) }}
  </w:p></w:footnote>
  {% endfor %}
</w:footnotes>
