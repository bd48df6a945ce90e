// libGDX's .p files.
#ifndef FLECK_IMPORT_GDX_TEXT_H
#define FLECK_IMPORT_GDX_TEXT_H

#include "import/common/importer.h"

// Returns a list of emitters. Each has a "name", a list of "images", and an object of texts for
// each "- Section -"; numbered keys (scaling0, scaling1) are gathered into lists.
fleck_node *fleck_gdx_parse(fleck_importer *importer, const fleck_text *text);

// The image of this file name: a file, or a region of a nearby atlas. NULL if there is none.
const fleck_image *fleck_gdx_sprite(fleck_importer *importer, const char *name);

#endif
