// Meshes as people's tools write them. The expected values are worked out from each format's rules.
#include "scratch.h"

#include "core/base/maths.h"
#include "file/text.h"

#include <stdio.h>
#include <string.h>

// What does not depend on the order of vertices or triangles.
typedef struct measures {
    int triangles;
    float area;
    fleck_vec3 center;  // of the area
    fleck_vec3 winding; // the mean normal, by the order of the corners
    fleck_vec3 normal;  // the mean of those that the vertices hold
    float uv[2];        // the mean
} measures;

static measures measure(const char *path)
{
    fleck_description *description = fleck_description_create("", NULL, NULL);
    fleck_error error;
    if (!fleck_fetch_file(NULL, description, FLECK_ASSET_MESH, path, &error))
        fail_msg("%s", error.message);

    const fleck_mesh *mesh = fleck_description_mesh(description, path);
    measures sum = {.triangles = (int)mesh->index_count / 3};
    const float per_corner = 1 / (float)mesh->index_count;
    for (uint32_t i = 0; i < mesh->index_count; i += 3) {
        fleck_vec3 corners[3];
        for (int k = 0; k < 3; k++) {
            const fleck_mesh_vertex *vertex = &mesh->vertices[mesh->indices[i + k]];
            corners[k] = vec3_of(vertex->position);
            sum.normal = vec3_add(sum.normal, vec3_scale(vec3_of(vertex->normal), per_corner));
            sum.uv[0] += vertex->uv[0] * per_corner;
            sum.uv[1] += vertex->uv[1] * per_corner;
        }

        const fleck_vec3 cross =
            vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
        const float area = vec3_length(cross) / 2;
        for (int k = 0; k < 3; k++)
            sum.center = vec3_add(sum.center, vec3_scale(corners[k], area / 3));
        sum.winding = vec3_add(sum.winding, vec3_scale(cross, 0.5F));
        sum.area += area;
    }

    sum.center = vec3_scale(sum.center, 1 / sum.area);
    sum.winding = vec3_scale(sum.winding, 1 / sum.area);
    fleck_description_destroy(description);
    return sum;
}

#define assert_vector(actual, x, y, z) \
    assert_near(vec3_length(vec3_sub(actual, fleck_xyz(x, y, z))), 0, 1e-3)

static void assert_refused(const char *path, const char *words)
{
    fleck_description *description = fleck_description_create("", NULL, NULL);
    fleck_error error;
    assert_false(fleck_fetch_file(NULL, description, FLECK_ASSET_MESH, path, &error));
    assert_holds(error.message, path);
    assert_holds(error.message, words);
    fleck_description_destroy(description);
}

static fleck_mesh_vertex vertex_with_largest_x(const fleck_mesh *mesh)
{
    fleck_mesh_vertex best = mesh->vertices[0];
    for (uint32_t i = 1; i < mesh->vertex_count; i++)
        best = mesh->vertices[i].position[0] > best.position[0] ? mesh->vertices[i] : best;
    return best;
}

TEST(a_mesh_keeps_its_origin_and_units)
{
    // The glTF holds the triangle (0, 0, 0), (1, 0, 0), (0, 1, 0), under a node at x = 100.
    write_text("quad.obj",
               "v 100 0 0\nv 101 0 0\nv 100.5 1 0\nv 100 1 0\nvt 0 0\nvt 1 0\nf 1/1 2/2 3/1 4/1\n");
    write_text(
        "one.gltf",
        "{'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [0]}],"
        "'nodes': [{'mesh': 0, 'translation': [100, 0, 0]}],"
        "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}],"
        "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'}],"
        "'bufferViews': [{'buffer': 0, 'byteLength': 36}],"
        "'buffers': [{'uri': 'one.bin', 'byteLength': 36}]}");
    write_bytes("one.bin", (float[9]){[3] = 1, [7] = 1}, 36);
    fleck_description *description = fleck_description_create("", NULL, NULL);
    for (int i = 0; i < 2; i++) {
        const char *name = i ? "one.gltf" : "quad.obj";
        assert_true(fleck_fetch_file(NULL, description, FLECK_ASSET_MESH, name, NULL));
        const fleck_mesh *mesh = fleck_description_mesh(description, name);
        assert_int_equal(mesh->index_count, i ? 3 : 6);
        assert_near(vertex_with_largest_x(mesh).position[0], 101, 1e-5);
        assert_near(vertex_with_largest_x(mesh).normal[2], 1, 1e-5);
    }
    // OBJ counts v from the bottom, and Fleck from the top.
    assert_near(vertex_with_largest_x(fleck_description_mesh(description, "quad.obj")).uv[1], 1, 0);
    assert_false(
        fleck_description_decode(description, FLECK_ASSET_MESH, "bad.fbx", "nonsense", 8, NULL));
    fleck_description_destroy(description);
}

TEST(one_triangle_in_every_spelling_of_obj)
{
    // (-0.5, 0, 0), (1, 0, 0), (1, 1.5, 0), and a far vertex that a shifted index would reach.
#define REST "v 1 0 0\nv 1 1.5 0\nv 50 50 50\n"
    static const char *const texts[] = {
        "\xEF\xBB\xBFv -0.5 0 0\n" REST "f 1 2 3",
        "v -.5 .0 +0\n" REST "f 1 2 3\n",
        "v -5.e-1 0. 0E0\n" REST "f 1 2 3\n",
        "v -0,5 0 0\n" REST "f 1 2 3\n",
        " \tv\t-0.5  0 0\n" REST "  f 1 2 3 \n",
        "v -0.5 0 0 # vertex 2\n" REST "f 1 2 3# not 4\n",
        "v -0.5 0 0\rv 1 0 0\rv 1 1.5 0\rf 1 2 3\r",
        "# from C:\\art\\\nv -0.5 \\\r\n 0 0\n" REST "f 1 2 \\ \n3\n",
        "v -0.5 0 0 1 0 0 1\n" REST "f 1 2 3\n",
        "v -0.5 0 0 0.7\n" REST "f 1 2 3\n",
        "v -0.5 0 0\n" REST "f -4 -3 -2\nv 9 9 9\n",
        "v -0.5 0 0\n" REST "vn 0 0 1\nf 1/1/1 2/2/1 3/3/1\n",
        "v -0.5 0 0\n" REST "vn -1.#IND00 nan 1.#QNAN0\nvt 0.5\nf 1/1/1 2/1/1 3/1/1\n",
        "mtllib gone.mtl\no a b\nusemtl Material #2\nv -0.5 0 0\n" REST "s off\nf 1 2 3\nl 1 4\n",
    };
    for (int i = 0; i < FLECK_COUNT_OF(texts); i++) {
        write_text("a.obj", texts[i]);
        const measures mesh = measure("a.obj");
        assert_int_equal(mesh.triangles, 1);
        assert_vector(mesh.center, 0.5F, 0.5F, 0);
        assert_vector(mesh.normal, 0, 0, 1);
    }

    static const uint16_t wide[] = u"\uFEFFv -0.5 0 0\r\nv 1 0 0\r\nv 1 1.5 0\r\nf 1 2 3\r\n";
    write_bytes("a.obj", wide, sizeof wide - 2);
    assert_vector(measure("a.obj").center, 0.5F, 0.5F, 0);
}

TEST(concave_faces_keep_their_area_and_faces_without_normals_get_them)
{
    // An L of three unit squares, and a comb of five, from each of their corners.
    static const char *const outlines[] = {"0 0,2 0,2 1,1 1,1 2,0 2,",
                                           "0 0,3 0,3 2,2 2,2 1,1 1,1 2,0 2,"};
    for (int shape = 0; shape < 2; shape++) {
        const int corners = 6 + 2 * shape;
        for (int first = 0; first < corners; first++) {
            char text[256];
            int length = 0;
            for (int i = 0; i < corners; i++)
                length += sprintf(text + length, "v %.3s 0\n", outlines[shape] + 4 * i);
            length += sprintf(text + length, "f");
            for (int i = 0; i < corners; i++)
                length += sprintf(text + length, " %d", (first + i) % corners + 1);
            write_text("a.obj", text);
            const measures mesh = measure("a.obj");
            assert_near(mesh.area, 3 + 2 * shape, 1e-5);
            assert_vector(mesh.normal, 0, 0, 1);
        }
    }

    // Two faces at a right angle, and a loose edge.
    write_text("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nl 1 2\nf 1 2 3\nf 1 3 4\n");
    assert_vector(measure("a.obj").normal, 0.5F, 0, 0.5F);

    write_text("a.obj",
               "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nvn 0 0 1\nf 1//1 2//1 3//1\nf 2 4 3\n");
    assert_vector(measure("a.obj").normal, 0, 0, 1);
}

TEST(a_faulty_obj_is_refused_at_its_line)
{
    static const char *const cases[][2] = {
        {"v 0 0 0\nv 1 x 0\n", "2:5: expected a number"},
        {"v 0 0 0\nv 1 0\n", "2:1: this statement has too few"},
        {"v nan 0 0\n", "1:3"},
        {REST "f 1 2 4\n", "4:7"},
        {REST "vt 0 0\nf 1/1 2/2 3/1\n", "5:7"},
        {REST "surf 0 1 0 1 1 2 3\n", "free-form"},
        {REST "l 1 2 3\n", "no triangles"},
        {"version https://git-lfs.github.com/spec/v1\n", "Git LFS"},
    };
    for (int i = 0; i < FLECK_COUNT_OF(cases); i++) {
        write_text("a.obj", cases[i][0]);
        assert_refused("a.obj", cases[i][1]);
    }
}

// The triangle (0, 0, 0), (3, 0, 0), (0, 3, 0) in several forms, each with an accessor below.
typedef struct triangle_data {
    float positions[9], normals[9];
    int16_t packed_positions[12]; // less 1 in x, in rows of four
    uint16_t uvs[6];
    uint8_t indices[4], bad_indices[4];
    float moved[3];
    float inverse_bind[16];
} triangle_data;

static const triangle_data triangle = {{0, 0, 0, 3, 0, 0, 0, 3, 0},
                                       {0, 0, 1, 0, 0, 1, 0, 0, 1},
                                       {-1, 0, 0, 0, 2, 0, 0, 0, -1, 3, 0, 0},
                                       {0, 0, 65535, 0, 65535, 65535},
                                       {0, 1, 2},
                                       {0, 1, 3},
                                       {3, 0, 0},
                                       {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -7, 0, 0, 1}};

#define SCENE "'scenes': [{'nodes': [0]}], "
#define ONE_NODE SCENE "'nodes': [{'mesh': 0}]"
#define PLAIN "'attributes': {'POSITION': 0}"

// `primitive` and `rest` are members of the one primitive, and of the root.
static void write_gltf(const char *uri, const char *primitive, const char *rest)
{
    char text[2048];
    snprintf(
        text, sizeof text,
        "\xEF\xBB\xBF{'asset': {'version': '2.0'}, 'buffers': [{'uri': '%s', 'byteLength': %zu}],"
        "'bufferViews': [{'buffer': 0, 'byteLength': %zu},"
        " {'buffer': 0, 'byteOffset': 72, 'byteLength': 24, 'byteStride': 8}],"
        "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'},"
        " {'bufferView': 0, 'byteOffset': 36, 'componentType': 5126, 'count': 3, 'type': 'VEC3'},"
        " {'bufferView': 1, 'componentType': 5122, 'count': 3, 'type': 'VEC3'},"
        " {'bufferView': 0, 'byteOffset': 96, 'componentType': 5123, 'normalized': true, 'count': "
        "3, 'type': 'VEC2'},"
        " {'bufferView': 0, 'byteOffset': 108, 'componentType': 5121, 'count': 3, 'type': "
        "'SCALAR'},"
        " {'bufferView': 0, 'byteOffset': 112, 'componentType': 5121, 'count': 3, 'type': "
        "'SCALAR'},"
        " {'componentType': 5126, 'count': 3, 'type': 'VEC3', 'sparse': {'count': 1,"
        "  'indices': {'bufferView': 0, 'byteOffset': 109, 'componentType': 5121},"
        "  'values': {'bufferView': 0, 'byteOffset': 116}}},"
        " {'bufferView': 0, 'byteOffset': 128, 'componentType': 5126, 'count': 1, 'type': 'MAT4'}],"
        "'meshes': [{'primitives': [{%s}]}], %s}",
        uri, sizeof triangle, sizeof triangle, primitive, rest);
    write_text("a.gltf", text);
}

static measures measure_gltf(const char *primitive, const char *rest)
{
    write_bytes("a.bin", &triangle, sizeof triangle);
    write_gltf("a.bin", primitive, rest);
    return measure("a.gltf");
}

TEST(gltf_names_are_unescaped)
{
    write_bytes("my é.bin", &triangle, sizeof triangle);
    write_gltf("my%20%C3%a9.bin", PLAIN, ONE_NODE);
    assert_vector(measure("a.gltf").center, 1, 1, 0);

    write_bytes("50%25.bin", &triangle, sizeof triangle);
    write_gltf("50%25.bin", PLAIN, ONE_NODE);
    assert_vector(measure("a.gltf").center, 1, 1, 0);
}

TEST(gltf_attributes_may_be_integers_sparse_or_morphed)
{
    measures mesh =
        measure_gltf("'attributes': {'POSITION': 2, 'TEXCOORD_0': 3}, 'indices': 4", ONE_NODE);
    assert_vector(mesh.center, 0, 1, 0);
    assert_near(mesh.uv[0], 2 / 3.0, 1e-5);
    assert_near(mesh.uv[1], 1 / 3.0, 1e-5);

    mesh = measure_gltf("'attributes': {'POSITION': 0, 'TEXCOORD_0': 3}, 'material': 0",
                        ONE_NODE ", 'extensionsRequired': ['KHR_texture_transform'], 'materials': "
                                 "[{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0, "
                                 "'extensions': {'KHR_texture_transform': {'scale': [3, 1]}}}}}]");
    assert_near(mesh.uv[0], 2, 1e-5);

    // The target moves one corner by 3 in x.
    mesh = measure_gltf(PLAIN ", 'targets': [{'POSITION': 6}]",
                        SCENE "'nodes': [{'mesh': 0, 'weights': [0.5]}]");
    assert_vector(mesh.center, 1.5F, 1, 0);
    assert_vector(measure_gltf(PLAIN, "'extras': 'no scene'").center, 1, 1, 0);
}

static void assert_first_color(const char *path, const uint8_t expected[4])
{
    fleck_description *description = fleck_description_create("", NULL, NULL);
    assert_true(fleck_fetch_file(NULL, description, FLECK_ASSET_MESH, path, NULL));
    unsigned char pack[1024];
    const size_t size = fleck_description_pack(description, pack, sizeof pack);
    fleck_description *unpacked = fleck_description_unpack(pack, size, "", NULL, NULL);

    const uint8_t *colors = fleck_description_mesh(unpacked, path)->colors;
    assert_int_equal(colors != NULL, expected != NULL);
    if (expected)
        assert_memory_equal(colors, expected, 4);
    assert_int_equal(pack[8], expected ? 2 : 1); // the version
    fleck_description_destroy(unpacked);
    fleck_description_destroy(description);
}

TEST(vertex_colours_are_read_and_packed)
{
    write_text("a.obj", "v 0 0 0 1 0.2 0\nv 1 0 0 1 1 1\nv 0 1 0 1 1 1\nf 1 2 3\n");
    assert_first_color("a.obj", (const uint8_t[]){255, 51, 0, 255});
    write_text("a.obj", "v 0 0 0 1 1 1\nv 1 0 0 1 1 1\nv 0 1 0 1 1 1\nf 1 2 3\n");
    assert_first_color("a.obj", NULL);

    write_text("a.obj", "v 0 0 0 0 0 0\nv 1 0 0 0 0 0\nv 0 1 0 0 0 0\nf 1 2 3\n");
    assert_first_color("a.obj", NULL);
    write_text("a.obj", "v 0 0 0\nv 1 0 0 1 0 0\nv 0 1 0\nf 1 2 3\n");
    assert_first_color("a.obj", (const uint8_t[]){255, 255, 255, 255});

    // The normals stand in for three channels of blue.
    measure_gltf("'attributes': {'POSITION': 0, 'COLOR_0': 1}", ONE_NODE);
    assert_first_color("a.gltf", (const uint8_t[]){0, 0, 255, 255});
}

TEST(a_mirrored_node_still_faces_outward)
{
    for (int with_normals = 0; with_normals < 2; with_normals++) {
        const char *primitive = with_normals ? "'attributes': {'POSITION': 0, 'NORMAL': 1}" : PLAIN;
        measures mesh = measure_gltf(
            primitive,
            SCENE "'nodes': [{'mesh': 0, 'children': [1]}, {'mesh': 0, 'scale': [-2, 1, 1]}]");
        assert_near(mesh.area, 13.5, 1e-5);
        assert_vector(mesh.center, -1, 1, 0);
        assert_vector(mesh.winding, 0, 0, 1);
        assert_vector(mesh.normal, 0, 0, 1);

        mesh = measure_gltf(primitive, SCENE "'nodes': [{'children': [1], 'scale': [1, 1, -1]}, "
                                             "{'mesh': 0, 'translation': [0, 0, 2]}]");
        assert_vector(mesh.center, 1, 1, -2);
        assert_vector(mesh.winding, 0, 0, -1);
        assert_vector(mesh.normal, 0, 0, -1);
    }
}

TEST(a_skinned_mesh_ignores_the_transform_of_its_node)
{
    const measures mesh = measure_gltf(
        PLAIN,
        SCENE "'nodes': [{'children': [1, 2], 'translation': [7, 0, 0]}, {'mesh': 0, 'skin': 0}, "
              "{'name': 'bone'}], 'skins': [{'joints': [2], 'inverseBindMatrices': 7}]");
    assert_vector(mesh.center, 1, 1, 0);
}

TEST(a_gltf_that_cannot_be_read_right_is_refused_with_its_cause)
{
    write_gltf("gone.bin", PLAIN, ONE_NODE);
    assert_refused("a.gltf", "gone.bin");
    write_bytes("a.bin", &triangle, 20);
    write_gltf("a.bin", PLAIN, ONE_NODE);
    assert_refused("a.gltf", "cut short");

    write_bytes("a.bin", &triangle, sizeof triangle);
    write_gltf("a.bin", PLAIN ", 'indices': 5", ONE_NODE);
    assert_refused("a.gltf", "meshes[0].primitives[0].indices");
    write_gltf("a.bin", PLAIN, ONE_NODE ", 'extensionsRequired': ['EXT_meshopt_compression']");
    assert_refused("a.gltf", "EXT_meshopt_compression");
}

TEST(rewriting_the_buffer_of_a_gltf_reloads_the_effect)
{
    measure_gltf(PLAIN, ONE_NODE);
    write_text("fire.json", "{'emitters': [{'shape': {'type': 'mesh', 'file': 'a.gltf'}}]}");
    fleck_watcher *watcher = fleck_watcher_create("fire.json", NULL, NULL, NULL);
    assert_int_equal(fleck_watcher_poll(watcher, NULL, NULL), FLECK_WATCH_UNCHANGED);
    assert_true(fleck_file_write("a.bin", &triangle, sizeof triangle, NULL));
    assert_int_equal(fleck_watcher_poll(watcher, NULL, NULL), FLECK_WATCH_RELOADED);
    fleck_watcher_destroy(watcher);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_CASE(a_mesh_keeps_its_origin_and_units),
        SCRATCH_CASE(one_triangle_in_every_spelling_of_obj),
        SCRATCH_CASE(concave_faces_keep_their_area_and_faces_without_normals_get_them),
        SCRATCH_CASE(a_faulty_obj_is_refused_at_its_line),
        SCRATCH_CASE(gltf_names_are_unescaped),
        SCRATCH_CASE(gltf_attributes_may_be_integers_sparse_or_morphed),
        SCRATCH_CASE(vertex_colours_are_read_and_packed),
        SCRATCH_CASE(a_mirrored_node_still_faces_outward),
        SCRATCH_CASE(a_skinned_mesh_ignores_the_transform_of_its_node),
        SCRATCH_CASE(a_gltf_that_cannot_be_read_right_is_refused_with_its_cause),
        SCRATCH_CASE(rewriting_the_buffer_of_a_gltf_reloads_the_effect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
