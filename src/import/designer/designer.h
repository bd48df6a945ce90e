// Particle Designer's model, which .pex and .plist files store under nearly the same names.
#ifndef FLECK_IMPORT_DESIGNER_H
#define FLECK_IMPORT_DESIGNER_H

#include "import/common/values.h"

// `settings` is one flat object with the property list's keys. `cocos` picks cocos2d's rules over
// Starling's.
void fleck_convert_designer(fleck_importer *importer, const fleck_node *settings, bool cocos);

// Gives a binary property list as XML. False if it is none, is damaged or would grow too large.
bool fleck_plist_to_xml(fleck_text *text, const fleck_text *bytes);

// The emitter, while it is converted.
typedef struct designer {
    fleck_importer *importer;
    const fleck_node *settings;
    fleck_node *emitter;
    bool cocos;
} designer;

// A variance is half the width of a uniform range.
typedef struct varied {
    double value, variance;
} varied;

double fleck_designer_number(const designer *design, const char *key);
varied fleck_designer_pair(const designer *design, const char *key, const char *variance_key);
bool fleck_designer_changes(varied start, varied end);
void fleck_designer_put_clamp(fleck_node *value, double lowest, double highest, double low,
                              double high);
// From one sample to another over the life.
fleck_node *fleck_designer_put_change(fleck_node *node, const char *path, varied start, varied end,
                                      double low, double high);

void fleck_designer_convert_color(const designer *design, fleck_node *render);

#endif
