// Plays a document's effect under the timeline.
#ifndef EDITOR_PREVIEW_H
#define EDITOR_PREVIEW_H

#include "common/orbit.h"
#include "common/simulation.h"
#include "document.h"

#define PREVIEW_STEP (1.0 / 60)

typedef struct preview {
    simulation sim;       // its world is NULL while there is no effect; its time is the playhead's
    fleck_effect *effect; // the one in the world
    unsigned generation;  // of the document, when it was taken
    unsigned revision;    // grows whenever the world changes
    uint32_t seed;
    bool playing;
    double speed;
    fleck_vec3 position; // where the instance has been dragged
    float circle_radius; // above 0: it circles about `position`
} preview;

preview preview_defaults(void);
void preview_close(preview *play);

// Takes the document's newest effect, at the same instant and seed.
void preview_follow(preview *play, const document *doc);
void preview_seek(preview *play, double seconds);
// Moves on by so much of the effect's time. A one-shot starts again once it is over.
void preview_advance(preview *play, double seconds);

// Moves the instance. While it plays, it travels there in the next step and leaves a trail.
void preview_move(preview *play, fleck_vec3 shift);

// The seconds that the timeline shows at once. An endless effect runs on from page to page.
double preview_length(const preview *play);
fleck_vec3 preview_position(const preview *play);
// All zeros if the emitter is not in the effect that plays.
fleck_emitter_stats preview_measure(const preview *play, const char *emitter);

// Has the camera hold the whole of the effect, and the origin.
void preview_frame(const preview *play, int width, int height, orbit *camera);

#endif
