// Particle Designer's model, which .pex and .plist files store under nearly the same names.
#ifndef FLECK_IMPORT_DESIGNER_H
#define FLECK_IMPORT_DESIGNER_H

#include "import/common/importer.h"

// `settings` is one flat object with the property list's keys. `cocos` picks cocos2d's rules over
// Starling's.
void fleck_convert_designer(fleck_importer *importer, const fleck_node *settings, bool cocos);

// Gives a binary property list as XML. False if it is none, is damaged or would grow too large.
bool fleck_plist_to_xml(fleck_text *text, const fleck_text *bytes);

#endif
