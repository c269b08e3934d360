{% include "c/formula/lanes.c" %}

{% include "c/formula/functions.c" %}

{% include "c/moments/formula.c" %}

{% include "c/moments/order.c" %}

{% include "c/moments/columns.c" %}

{% include "c/moments/without.c" %}

{% include "c/moments/answers.c" %}
