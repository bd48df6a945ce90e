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
    fleck_compute *compute; // for emitters that ask for the GPU; or NULL
    uint32_t seed;
    bool playing;
    double speed;
    fleck_vec3 position; // where the instance has been dragged
    float circle_radius; // above 0: it circles about `position`
    double loop[2];      // seconds; it plays between the two if the second is the later
    double step_seconds; // that the last steps took, smoothed

    // What a game might do, none of which is saved. Seek after a change.
    string_list trials; // of parameters, as the plan's settings
    double quality;
    double distance; // above 0: of a viewer, by which the effect thins and sleeps
    bool floor;      // as in the plan
} preview;

preview preview_defaults(void);
// Closing leaves the time and the settings, for preview_follow to go on from.
void preview_close(preview *play);
void preview_release(preview *play);

// All but the viewer. It points into the preview.
simulation_plan preview_plan(const preview *play);
bool preview_loops(const preview *play);

// Tries a value for a parameter, or with NULL goes back to the effect's own.
void preview_try(preview *play, const fleck_parameter_info *parameter, const float value[4]);
// Gives the value that plays, and returns whether that is a trial.
bool preview_parameter(const preview *play, const fleck_parameter_info *parameter, float value[4]);

// A screen of 1920 × 1080 with 60° of view, at `distance` from the instance.
orbit preview_viewer(const preview *play);
fleck_instance_stats preview_instance(const preview *play);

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
// Of a row of the outline. All zeros if it is not in the effect that plays.
fleck_emitter_stats preview_measure(const preview *play, const char *name);

// Has the camera hold the whole of the effect, and the origin.
void preview_frame(const preview *play, int width, int height, orbit *camera);

#endif
