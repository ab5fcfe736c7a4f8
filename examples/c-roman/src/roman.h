#pragma once

/* The value of a Roman numeral up to XXXIX, or -1. */
int roman_value(const char *numeral);
