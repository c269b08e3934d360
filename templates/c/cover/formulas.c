{% with f = formulas.covered %}
{% include "c/formula/scalar.c" %}
{% endwith %}
