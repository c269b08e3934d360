{% include "c/cover/export_" ~ ("work" if interpreted else "cells") ~ ".h" %}
