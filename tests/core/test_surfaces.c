// Meshes that are made from numbers, against the areas of geometry.
#include "rig.h"

#include "core/base/maths.h"

#include <stdio.h>

#define PI (FLECK_TAU / 2)

static scene scene_with_mesh(const char *mesh)
{
    scene stage = scene_of(BURST(1) "'render':{'type':'mesh','mesh':{%s}}", mesh);
    run(&stage, 0.1, 60);
    return stage;
}

TEST(each_shape_has_its_area_and_faces_the_way_of_its_normals)
{
    const struct {
        const char *mesh;
        double area;
    } cases[] = {
        {"'shape':'ring'", PI},
        {"'shape':'ring','radius':3,'inner_radius':1,'arc':90", 2 * PI},
        {"'shape':'ring','segments':4", 2},
        {"'shape':'cylinder','radius':2,'height':3", 12 * PI},
        {"'shape':'cylinder','radius':1,'top_radius':4,'height':4", 25 * PI},
        {"'shape':'cylinder','height':-1", 2 * PI},
        {"'shape':'cone','radius':3,'height':4", 15 * PI},
        {"'shape':'sphere','radius':2", 16 * PI},
        {"'shape':'dome','arc':180", PI},
        {"'shape':'spiral','turns':-3,'width':0.5,'height':7", 3 * PI},
        {"'shape':'spiral','turns':1,'width':0.5,'height':0,'tilt':90", PI},
    };
    for (int i = 0; i < FLECK_COUNT_OF(cases); i++) {
        scene stage = scene_with_mesh(cases[i].mesh);
        const fleck_mesh *mesh = fleck_list_material(draw(&stage), 0)->mesh;
        double area = 0;
        for (const uint32_t *at = mesh->indices; at < mesh->indices + mesh->index_count; at += 3) {
            const fleck_mesh_vertex *first = &mesh->vertices[at[0]];
            const fleck_vec3 corner = vec3_of(first->position);
            const fleck_vec3 cross =
                vec3_cross(vec3_sub(vec3_of(mesh->vertices[at[1]].position), corner),
                           vec3_sub(vec3_of(mesh->vertices[at[2]].position), corner));
            area += vec3_length(cross) / 2;
            assert_true(vec3_dot(cross, vec3_of(first->normal)) >= 0.9 * vec3_length(cross) - 1e-6);
        }
        assert_near(area / cases[i].area, 1, 0.006);
        assert_null(mesh->colors);
        scene_end(&stage);
    }
}

TEST(u_runs_along_an_arc_and_its_edges_fade)
{
    scene stage = scene_with_mesh("'shape':'ring','radius':2,'inner_radius':1,'arc':90,'fade_ends':"
                                  "[0.3,0],'fade_edges':[0,0.6]");
    draw(&stage);
    const fleck_triangles *triangles = fleck_view_triangles(stage.view);
    assert_true(triangles->vertex_count > 0);
    for (size_t i = 0; i < triangles->vertex_count; i++) {
        const fleck_vertex *vertex = &triangles->vertices[i];
        const double x = vertex->position[0], y = vertex->position[1];
        const double u = atan2(y, x) / (PI / 2), v = 2 - hypot(x, y);
        assert_near(vertex->uv[0], u, 1e-3);
        assert_near(vertex->uv[1], v, 1e-3);
        assert_near(vertex->color[3], fmin(u / 0.3, 1) * fmin((1 - v) / 0.6, 1), 0.005);
    }
    scene_end(&stage);
}

TEST(particles_can_be_born_on_one)
{
    scene stage = scene_of(BURST(500) "'shape':{'type':'mesh','file':{'shape':'dome','radius':2}}");
    run(&stage, 0.1, 60);
    assert_share(stage, fabs(length_of(p->position) - 2) < 0.02 && p->position.y >= 0, 1, 1e-9);
    scene_end(&stage);
}

TEST(a_mesh_with_no_area_is_refused)
{
    static const char *const cases[][2] = {
        {"'ring','inner_radius':1", "inner_radius"},
        {"'ring','arc':0", "arc"},
        {"'ring','segments':2", "segments"},
        {"'cylinder','height':0", "height"},
        {"'cone','radius':0", "radius"},
        {"'sphere','radius':0", "radius"},
        {"'spiral','width':0", "width"},
        {"'ring','radius':1e8,'inner_radius':99999999.9", "thin"},
    };
    for (int i = 0; i < FLECK_COUNT_OF(cases); i++) {
        char text[256];
        fleck_error error;
        snprintf(text, sizeof text, "'render':{'type':'mesh','mesh':{'shape':%s}}", cases[i][0]);
        assert_null(try_effect(NULL, &error, text));
        assert_string_equal(error.place, "emitters[0].render.mesh");
        assert_true(strstr(error.message, "no area") && strstr(error.message, cases[i][1]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_shape_has_its_area_and_faces_the_way_of_its_normals),
        cmocka_unit_test(u_runs_along_an_arc_and_its_edges_fade),
        cmocka_unit_test(particles_can_be_born_on_one),
        cmocka_unit_test(a_mesh_with_no_area_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
