// Reads glTF's accessors in every form that the format allows, and writes them in the plainest.
#include "gltf.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// As many as the indices of the largest mesh.
enum { MAX_ELEMENTS = 3 << 22 };

typedef struct component_type {
    int code, bytes;
    bool is_signed;
} component_type;

static const component_type component_types[] = {{5120, 1, true},  {5121, 1, false},
                                                 {5122, 2, true},  {5123, 2, false},
                                                 {5125, 4, false}, {GLTF_FLOAT, 4, true}};

static const char *const element_types[] = {
    [1] = "SCALAR", [2] = "VEC2", [3] = "VEC3", [4] = "VEC4"};

static double number_at(const fleck_node *node, const char *key, double otherwise)
{
    return fleck_node_number(fleck_node_find(node, key), otherwise);
}

static const component_type *find_type(const fleck_node *owner)
{
    for (int i = 0; i < FLECK_COUNT_OF(component_types); i++)
        if (component_types[i].code == number_at(owner, "componentType", 0))
            return &component_types[i];
    return NULL;
}

// The format is little-endian, as Fleck's machines are.
static double read_component(const char *bytes, const component_type *type, bool normalized)
{
    if (type->code == GLTF_FLOAT) {
        float value;
        memcpy(&value, bytes, sizeof value);
        return value;
    }

    uint32_t bits = 0;
    memcpy(&bits, bytes, (size_t)type->bytes);
    const double range = ldexp(1, 8 * type->bytes);
    const double largest = (type->is_signed ? range / 2 : range) - 1;
    const double value = bits > largest ? bits - range : bits;
    return normalized ? fmax(value / largest, -1) : value;
}

// Fills `values` from the buffer view that `location` names. `format` gives their type. False if
// they do not lie within the view.
static bool read_view(const gltf_file *file, const fleck_node *location, const fleck_node *format,
                      gltf_values *values)
{
    const component_type *type = find_type(format);
    const fleck_node *view =
        fleck_gltf_item(file, "bufferViews", fleck_node_find(location, "bufferView"));
    if (!type || !view)
        return false;

    const double element_bytes = type->bytes * values->width;
    const double stride = fmax(number_at(view, "byteStride", 0), element_bytes);
    const double offset = number_at(location, "byteOffset", 0);
    const double end = offset + stride * ((double)values->count - 1) + element_bytes;
    if (offset < 0 || end > number_at(view, "byteLength", 0))
        return false;

    const bool normalized = number_at(format, "normalized", 0) != 0;
    const double start = number_at(view, "byteOffset", 0) + offset;
    for (size_t i = 0; i < values->count; i++) {
        const size_t element = (size_t)(start + stride * (double)i);
        FLECK_ASSERT(element + (size_t)element_bytes <= file->binary.size);
        for (int k = 0; k < values->width; k++)
            values->numbers[i * values->width + k] =
                read_component(file->binary.data + element + k * type->bytes, type, normalized);
    }
    return true;
}

// False for a count that is missing or absurd, or if memory runs out.
static bool allocate_values(const fleck_node *owner, int width, gltf_values *values)
{
    const double count = number_at(owner, "count", -1);
    *values = (gltf_values){.width = width};
    if (count < 0 || count > MAX_ELEMENTS)
        return false;

    values->count = (size_t)count;
    values->numbers = calloc(values->count * width + 1, sizeof *values->numbers);
    return values->numbers != NULL;
}

// A sparse accessor lists elements that replace those of its view, or zeros if it has none.
static bool apply_sparse(const gltf_file *file, const fleck_node *accessor, gltf_values *values)
{
    const fleck_node *sparse = fleck_node_find(accessor, "sparse");
    const fleck_node *index_location = fleck_node_find(sparse, "indices");
    if (!sparse)
        return true;

    gltf_values indices = {0}, elements = {0};
    bool read = allocate_values(sparse, 1, &indices) &&
                allocate_values(sparse, values->width, &elements) &&
                read_view(file, index_location, index_location, &indices) &&
                read_view(file, fleck_node_find(sparse, "values"), accessor, &elements);
    for (size_t i = 0; read && i < indices.count; i++) {
        const double index = indices.numbers[i];
        read = index >= 0 && index < (double)values->count;
        if (read)
            memcpy(values->numbers + (size_t)index * values->width,
                   elements.numbers + i * values->width, values->width * sizeof(double));
    }

    free(indices.numbers);
    free(elements.numbers);
    return read;
}

bool fleck_gltf_read_accessor(const gltf_file *file, const fleck_node *accessor, const char *place,
                              int width, gltf_values *values)
{
    FLECK_ASSERT(width >= 1 && width < FLECK_COUNT_OF(element_types));
    *values = (gltf_values){0};
    if (strcmp(fleck_node_text(fleck_node_find(accessor, "type"), ""), element_types[width]) != 0)
        return fleck_fail(file->error, FLECK_ERROR_INVALID, file->name, place,
                          "expected an accessor of the type %s", element_types[width]);
    if (!allocate_values(accessor, width, values))
        return fleck_gltf_refuse(file, place, "its accessor's count is missing or too large");

    const bool has_view = fleck_node_find(accessor, "bufferView") != NULL;
    if ((has_view && !read_view(file, accessor, accessor, values)) ||
        !apply_sparse(file, accessor, values))
        return fleck_gltf_refuse(
            file, place,
            "its accessor lies outside its buffer view, or has an unknown componentType");
    return true;
}

int fleck_gltf_add_accessor(gltf_file *file, const gltf_values *values)
{
    const size_t start = file->binary.size;
    for (size_t i = 0; i < values->count * values->width; i++)
        fleck_text_append(&file->binary, &(float){(float)values->numbers[i]}, sizeof(float));

    fleck_node *view = fleck_node_at(file->root, "bufferViews[+]");
    fleck_node_set_number(view, "buffer", 0);
    fleck_node_set_number(view, "byteOffset", (double)start);
    fleck_node_set_number(view, "byteLength", (double)(file->binary.size - start));

    fleck_node *accessor = fleck_node_at(file->root, "accessors[+]");
    const int view_count = fleck_node_count(fleck_node_find(file->root, "bufferViews"));
    fleck_node_set_number(accessor, "bufferView", view_count - 1);
    fleck_node_set_number(accessor, "componentType", GLTF_FLOAT);
    fleck_node_set_number(accessor, "count", (double)values->count);
    fleck_node_set_text(accessor, "type", element_types[values->width]);
    return fleck_node_count(fleck_node_find(file->root, "accessors")) - 1;
}
