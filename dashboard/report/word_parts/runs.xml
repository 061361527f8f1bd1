{% macro written(runs) %}
{% for run in runs if run.text or run.footnote %}
{% if run.footnote %}
<w:r><w:rPr><w:rStyle w:val="FootnoteReference"/></w:rPr><w:footnoteReference w:id="{{ run.footnote }}"/></w:r>
{% else %}
<w:r>
  <w:rPr>{% if run.bold %}<w:b/>{% endif %}{% if run.italic %}<w:i/>{% endif %}</w:rPr>
  {% for line in run.text.split("\n") %}{% if not loop.first %}<w:br/>{% endif %}<w:t xml:space="preserve">{{ line }}</w:t>{% endfor %}
</w:r>
{% endif %}
{% endfor %}
{% endmacro %}
