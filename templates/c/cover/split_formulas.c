{% include "c/formula/lanes.c" %}

{% include "c/formula/functions.c" %}
{% for f in (formulas.pivot, formulas.axis_order) %}

{% include "c/formula/vector.c" %}
{% endfor %}
