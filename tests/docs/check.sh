#!/usr/bin/env bash
# Loads the manual's effects, compiles its fragments of C, and follows its links.
#   check.sh FLECK COMPILER
set -euo pipefail
fleck=$1
compiler=$2
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Writes each block of code to a file named for its page, number and language.
awk -v folder="$work" '
  /^```/ { page = FILENAME; sub(/.*\//, "", page)
           file = file ? "" : folder "/" page "." ++blocks "." substr($0, 4); next }
  file { print > file }' README.md docs/*.md

# The example of effects inside effects names these two.
echo '{"parameters": {"density": 1}, "emitters": [{"emission": {"rate": 9}}]}' |
  tee "$work/flash.fleck.json" >"$work/smoke.fleck.json"
"$fleck" check "$work"/*.json

# The whole programs of game.md are built and run with the packages.
for fragment in "$work"/{README,2d,coordinates,assets,geometry,levels,rendering,saves}.md.*.c \
  "$work"/{back-ends,gpu,shaders,vulkan}.md.*.c; do
  cat >"$work/whole.c" <<C
#include <fleck/compute.h>
#include <fleck/file.h>
#include <fleck/fleck.h>
#include <fleck/frame_plan.h>
#include <fleck/gl.h>
#include <fleck/vulkan.h>
#include <math.h>
extern void *SDL_GL_GetProcAddress(const char *);
extern fleck_error error;
extern fleck_world *world;
extern fleck_view *view;
extern fleck_effect *effect;
extern fleck_gl *renderer;
extern fleck_gl_canvas *canvas;
extern fleck_draw_list *list;
extern fleck_camera camera;
extern fleck_vec3 eye, target, feet[];
extern int sprite_count;
extern void draw_sprite(int);
extern int width, height;
extern const void *bytes;
extern size_t size;
extern fleck_resolve_function find_in_atlas;
extern float x, y, z, seconds;
extern fleck_effect *const effects[];
extern void note_change(void *game, const fleck_changed_instance *changed), *game;
extern struct vertex { fleck_vec3 position, normal; } skinned[];
extern struct contact { fleck_vec3 point, slip; } contacts[];
extern uint32_t indices[], vertex_count, index_count;
extern int effect_count, contact_count;
extern fleck_instance burning, sparks;
extern fleck_transform character_transform;
extern float heights[];
extern fleck_planner *planner;
extern fleck_plan_target plan_target;
extern bool upload(const fleck_frame_plan *), run_step(const fleck_frame_plan *, const fleck_plan_step *);
extern VkInstance instance;
extern VkPhysicalDevice physical_device;
extern VkDevice device;
extern VkCommandBuffer commands;
extern VkRenderPass render_pass;
extern fleck_vulkan *vulkan;
extern fleck_vulkan_attachment color, depth;
extern unsigned depth_texture;
void fragment(void) {
$(cat "$fragment")
}
C
  "$compiler" -std=c99 -Wall -Werror -Iinclude -fsyntax-only "$work/whole.c"
done

# The module that is shown is the real one.
shown=("$work"/architecture.md.*.c)
diff "$(grep -l FLECK_KERNEL "${shown[@]}")" src/core/kernels/modules/thrust.inl
grep -qxFf "$(grep -L FLECK_KERNEL "${shown[@]}")" src/core/kernels/modules/list.inl

for page in README.md docs/*.md; do
  for link in $(grep -oP '\]\(\K[^)#:]+(?=[)#])' "$page"); do
    [[ -e $(dirname "$page")/$link ]] || { echo "$page links to $link, which is missing" && exit 1; }
  done
done

# The gallery draws no warning, shows every module, and is all in the manual.
[[ -z $("$fleck" check effects 2>&1 | grep -i warning) ]]
for module in $(sed -n 's/^MODULE(\(.*\))/\1/p' src/core/kernels/modules/list.inl); do
  grep -q "\"type\": \"$module\"" effects/*.json || { echo "no effect uses $module" && exit 1; }
done
builtins=$("$fleck" reference | sed -n '/^## Built-ins/,$p' | grep -oP ' `\K\w+(?=`)')
for name in $builtins; do
  grep -q "\`$name\`" docs/materials.md || { echo "builtin:$name is not listed" && exit 1; }
done
for effect in effects/*.fleck.json; do
  grep -q "\`$(basename "$effect" .fleck.json)\`" docs/gallery.md || { echo "$effect is not shown" && exit 1; }
done
