// Finds in JSON text what json-c would get wrong without a word. The grammar is left to json-c.
#ifndef FLECK_JSON_SCAN_H
#define FLECK_JSON_SCAN_H

#include "text.h"

typedef struct fleck_json_fault {
    const char *cause; // NULL if there is none
    size_t offset;
    size_t quoted; // how many bytes from there the message should show
} fleck_json_fault;

// Returns the first fault, and turns the comments before it into spaces. With `repeats`, a key may
// stand twice in an object. `text->failed` is set if memory runs out.
fleck_json_fault fleck_json_scan(fleck_text *text, bool repeats);

#endif
