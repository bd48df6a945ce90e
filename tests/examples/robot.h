// Plays an example as a person would. The linker hands the example's main, its clock and its
// showing of a frame to the robot, so that the examples hold nothing that is there for tests.
// With FLECK_PICTURES set to a folder, each frame that a test looks at is saved there.
#ifndef ROBOT_H
#define ROBOT_H

#include "testing.h"

#include "fleck/fleck.h"

#include <SDL.h>

// Defines the function that the linker puts in place of `name`, or declares the original.
#define INSTEAD_OF(name) __asm__("__wrap_" #name)
#define ORIGINAL(name) __asm__("__real_" #name)

// Each test file defines these: a frame's length, and what to do once a frame is drawn.
extern const int FRAME_MILLISECONDS;
void on_frame(int frame);

void robot_key(SDL_Keycode key, bool down);
void robot_point(int x, int y);
void robot_click(void);
void robot_quit(void);

// The example's own.
fleck_world *robot_world(void);
size_t robot_instances(void);
size_t robot_particles(void);

// Valid until the next call.
const fleck_particle *robot_read(fleck_instance instance, int emitter, int *count);

// Takes a picture of the frame; the two calls after it look at that.
void robot_look(const char *name);
SDL_Color robot_pixel(int x, int y);
int robot_count(SDL_Rect area, bool (*matches)(SDL_Color));

bool is_fiery(SDL_Color color);

#endif
