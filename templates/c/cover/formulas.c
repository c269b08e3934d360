{% with f = formulas.covered %}
{% include "c/formula/scalar.c" %}
{% endwith %}

{% with f = formulas.uncovered %}
{% include "c/formula/scalar.c" %}
{% endwith %}
