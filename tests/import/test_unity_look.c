// Unity's materials, textures, frames and trails.
#include "prefabs.h"

#include <stdio.h>

#define MATERIAL "  m_Materials: [{fileID: 2100000, guid: aaaa}, {fileID: 2100000, guid: aaaa}]\n"
#define BUILTIN(id) "{fileID: " #id ", guid: 0000000000000000f000000000000000}"
#define TEXTURED "    m_TexEnvs: [{_MainTex: {m_Texture: {fileID: 2800000, guid: bbbb}}}]\n"
#define PLAIN "  InitialModule: {startLifetime: {scalar: 1}, startSize: {scalar: 2}}\n"
#define RISING                                                                                   \
    "{minMaxState: 1, scalar: 1, maxCurve: {m_Curve: [{time: 0, value: 0, outSlope: 1}, {time: " \
    "1, value: 1, inSlope: 1}]}}"

// With art.png, of 8 by 4 pixels.
static void write_material(const char *shader, const char *properties, const char *texture_settings)
{
    write_text("look.mat.meta", "guid: aaaa\n");
    write_format("look.mat",
                 "%s--- !u!21 &2100000\nMaterial:\n  m_Shader: %s\n  m_SavedProperties:\n%s",
                 HEADER, shader, properties);
    write_format("art.png.meta", "guid: bbbb\nTextureImporter:\n  serializedVersion: 9\n%s",
                 texture_settings);
    write_png("art.png", 8, 4, 0x666666FF);
}

TEST(a_texture_takes_its_alpha_and_its_filter_from_its_import_settings)
{
    static const char *const settings[] = {"  alphaUsage: 2\n  textureSettings: {filterMode: 0}\n",
                                           "  grayScaleToAlpha: 1\n", "  alphaUsage: 1\n"};
    write_system(MATERIAL, PLAIN);
    for (int i = 0; i < 3; i++) {
        write_material(BUILTIN(205), TEXTURED, settings[i]);
        const played *result = play("a.prefab", 0, 0);
        assert_int_equal(texture_at(result, "emitters[0].render.texture")->pixels[3],
                         i < 2 ? 0x66 : 0xFF);
        assert_string_equal(text_at(result, "emitters[0].render.filter"), i ? "" : "nearest");
        assert_string_equal(text_at(result, "emitters[0].render.blend"), "multiply");
    }
}

TEST(sprites_are_cut_from_their_sheet_and_play_as_frames)
{
    write_material(
        BUILTIN(10753), "    m_Floats: []\n",
        "  spriteMode: 2\n  fileIDToRecycleName: {21300008: old}\n  spriteSheet:\n    sprites:\n"
        "    - {name: new, internalID: -55, rect: {x: 0, y: 0, width: 2, height: 3}}\n"
        "    - {name: old, rect: {x: 2, y: 3, width: 2, height: 3}}\n");
    write_system(
        MATERIAL, PLAIN
        "  UVModule: {mode: 1, frameOverTime: " RISING ", sprites: [\n"
        "    {sprite: {fileID: -55, guid: bbbb}}, {sprite: {fileID: 21300008, guid: bbbb}}]}\n");
    const played *result = play("a.prefab", 0.92, 0);
    const fleck_image *sheet = texture_at(result, "emitters[0].render.texture");
    assert_string_equal(result->warnings, "");
    assert_int_equal(sheet->width, 4);
    for (int i = 0; i < 12; i++) // the second sprite's upper two rows lie above the texture
        assert_int_equal(sheet->pixels[4 * i + 3], i % 4 >= 2 && i < 8 ? 0 : 255);
    FOR_PARTICLES(p, result)
        assert_near(p->frame, p->age > 0.5, 0);
}

TEST(frames_are_shares_of_the_sheet_or_of_one_row)
{
    static const char *const modules[] = {
        "frameOverTime: " RISING ", cycles: 2", "timeMode: 2, fps: 5",
        "frameOverTime: {scalar: 0.25}, startFrame: {scalar: 0.5}",
        "animationType: 1, rowMode: 0, rowIndex: 1, frameOverTime: " RISING};
    write_material(BUILTIN(203), TEXTURED, "");
    for (int i = 0; i < 4; i++) {
        char system[512];
        snprintf(system, sizeof system, PLAIN "  UVModule: {tilesX: 4, tilesY: 2, %s}\n",
                 modules[i]);
        write_system(MATERIAL, system);
        const played *result = play("a.prefab", 0.93, 0);
        FOR_PARTICLES(p, result) {
            double frames[] = {fmod(p->age * 16.0, 8), p->age * 5, 6, p->age * 4};
            assert_near(p->frame, floor(frames[i]), 0);
        }
        if (i == 3)
            assert_near(number_at(result, "emitters[0].render.region[1]"), 0.5, 0);
    }
    write_system(
        MATERIAL, PLAIN
        "  UVModule: {tilesX: 4, tilesY: 2, animationType: 1, rowMode: 1, frameOverTime: " RISING
        "}\n");
    const played *result = play("a.prefab", 0.93, 0);
    int lower = 0;
    FOR_PARTICLES(p, result) {
        assert_near(fmodf(p->frame, 4), floorf(p->age * 4), 0);
        lower += p->frame >= 4;
    }
    assert_in_range(lower, 1, result->count - 1);
}

TEST(an_opaque_material_ignores_every_alpha)
{
    write_material("{fileID: 4800000, guid: 0406db5a14f94604a8c57ccfbc9f3b46}",
                   "    m_Floats: [{_SrcBlend: 1}, {_DstBlend: 0}]\n"
                   "    m_Colors: [{_BaseColor: {r: 2, g: 1, b: 1, a: 0}}, {_EmissionColor: {r: 1, "
                   "g: 0, b: 0}}]\n"
                   "  m_ValidKeywords: [_EMISSION]\n",
                   "");
    write_system(MATERIAL,
                 "  InitialModule: {startColor: {maxColor: {r: 0.25, g: 1, b: 1, a: 0.1}}}\n");
    const played *result = play("a.prefab", 0.1, 0);
    assert_string_equal(result->warnings, "A: _EmissionColor;");
    assert_string_equal(text_at(result, "emitters[0].render.blend"), "opaque");
    assert_near(result->particles->color.r, 0.75, 1e-3);
    assert_near(result->particles->color.a, 1, 0);
}

TEST(an_unknown_shader_is_judged_by_its_source)
{
    write_text("own.shader.meta", "guid: cccc\n");
    write_text("own.shader", "Shader 'Own' {\n _TintColor ('Tint', Color)\n // Blend Zero "
                             "One\n\tBlend SrcAlpha [_To]\n}");
    write_material("{fileID: 4800000, guid: cccc}",
                   "    m_Floats: [{_To: 1}, {_DstBlend: 10}]\n"
                   "    m_Colors: [{_TintColor: {r: 0.25, g: 1, b: 1, a: 1}}, {_Color: {r: 0}}]\n",
                   "");
    write_system(MATERIAL, PLAIN);
    const played *result = play("a.prefab", 0.1, 0);
    assert_string_equal(result->warnings, "A: m_Shader;");
    assert_string_equal(text_at(result, "emitters[0].render.blend"), "additive");
    assert_near(result->particles->color.r, 0.5, 1e-3);
}

TEST(a_stretched_billboard_trails_its_particle_and_a_flat_one_is_sized_by_its_diagonal)
{
    write_material(BUILTIN(200), TEXTURED, "");
    write_system(MATERIAL "  m_RenderMode: 1\n  m_LengthScale: 3\n  m_VelocityScale: 0.5", PLAIN);
    const played *result = play("a.prefab", 0.1, 0);
    assert_near(result->particles->size.y, 6, 0);
    assert_near(number_at(result, "emitters[0].render.stretch"), 0.5, 0);
    assert_near(number_at(result, "emitters[0].render.pivot[1]"), 0.5, 0);
    assert_int_equal(texture_at(result, "emitters[0].render.texture")->height, 8);
    write_system(MATERIAL "  m_RenderMode: 2", PLAIN);
    assert_near(play("a.prefab", 0.1, 0)->particles->size.x, sqrt(2), 1e-3);
}

TEST(a_trail_keeps_its_own_width_and_colour_behind_a_hidden_head)
{
    write_material(BUILTIN(211), "    m_Floats: [{_DstBlend: 1}]\n", "");
    write_system(
        MATERIAL,
        "  InitialModule: {startSize: {scalar: 0}, startColor: {maxColor: {r: 0, a: 0}}}\n"
        "  TrailModule: {sizeAffectsWidth: 0, inheritParticleColor: 0, lifetime: {scalar: 0.1},\n"
        "    widthOverTrail: {scalar: 3}, colorOverLifetime: {maxColor: {g: 0.5}}}\n");
    const played *result = play("a.prefab", 0.1, 0);
    assert_string_equal(result->warnings, "");
    assert_string_equal(text_at(result, "emitters[0].render.type"), "trail");
    assert_near(result->particles->size.x * number_at(result, "emitters[0].render.trail.width"), 3,
                0);
    assert_near(result->particles->color.r * result->particles->color.a, 1, 0);
    assert_near(result->particles->color.g, 0.5, 1e-3);
    write_system(MATERIAL, PLAIN "  TrailModule: {sizeAffectsWidth: 0, inheritParticleColor: 0, "
                                 "widthOverTrail: {scalar: 3}}\n");
    result = play("a.prefab", 0, 0);
    assert_near(number_at(result, "emitters[0].render[1].trail.width"), 3, 0);
    assert_near(number_at(result, "emitters[0].render[1].trail.inherit_width"), 0, 0);
    assert_near(number_at(result, "emitters[0].render[1].trail.inherit_color"), 0, 0);
}

TEST(a_model_is_scaled_and_turned_half_around)
{
    write_text("rock.obj.meta", "guid: dddd\nModelImporter:\n  meshes: {globalScale: 3}\n");
    write_text("rock.obj", "v 1 0 2\nv 1 1 2\nv 1 0 3\nf 1 2 3\n");
    write_system(DEFAULT_MATERIAL "  m_RenderMode: 4\n  m_Mesh: {fileID: 4300000, guid: dddd}",
                 PLAIN);
    const played *result = play("a.prefab", 0, 0);
    const fleck_mesh *mesh = fleck_description_mesh(result->description, "rock.obj");
#ifdef FLECK_HAS_ASSIMP
    assert_non_null(mesh);
    assert_near(mesh->vertices->position[0], -3, 0);
#else
    assert_null(mesh);
#endif
}

TEST(a_particle_is_one_mesh_of_a_model_without_its_nodes_transform)
{
    // The triangles (1 0 0, 0 1 0, 0 0 1) and (2 0 0, 0 2 0, 0 0 2), as little-endian floats.
    write_text(
        "two.gltf",
        "{'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [0, 1]}],"
        " 'nodes': [{'name': 'small', 'mesh': 0}, {'name': 'large', 'mesh': 1, 'translation': [50, "
        "0, 0]}],"
        " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}, {'primitives': "
        "[{'attributes': {'POSITION': 1}}]}],"
        " 'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'},"
        " {'bufferView': 0, 'byteOffset': 36, 'componentType': 5126, 'count': 3, 'type': 'VEC3'}],"
        " 'bufferViews': [{'buffer': 0, 'byteLength': 72}],"
        " 'buffers': [{'byteLength': 72, 'uri': 'data:application/octet-stream;base64,"
        "AACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAAAAAAAAAIA/"
        "AAAAQAAAAAAAAAAAAAAAAAAAAEAAAAAAAAAAAAAAAAAAAABA'}]}");
    write_text(
        "two.gltf.meta",
        "guid: dddd\nModelImporter:\n  fileIDToRecycleName: {4300000: small, 4300002: large}\n");
    write_system(DEFAULT_MATERIAL "  m_RenderMode: 4\n  m_Mesh: {fileID: 4300002, guid: dddd}",
                 PLAIN);
    const fleck_mesh *mesh = fleck_description_mesh(play("a.prefab", 0, 0)->description, "two.obj");
#ifdef FLECK_HAS_ASSIMP
    assert_non_null(mesh);
    assert_true(mesh->vertex_count == 3 && mesh->vertices->position[0] == -2);
#else
    assert_null(mesh);
#endif
}

TEST(a_local_particle_turns_with_its_system)
{
    write_text("a.prefab",
               HEADER SYSTEM("1", "A", UPRIGHT, DEFAULT_MATERIAL "  m_RenderAlignment: 2") STREAM
               "  InitialModule: {rotation3D: 1, startRotationX: {scalar: 0.5235988}}\n");
    assert_near(number_at(play("a.prefab", 0, 0), "emitters[0].start.orientation[0]"), 90 - 30,
                1e-2);
}

TEST(fading_distances_carry_over)
{
    write_material(BUILTIN(211),
                   "    m_Floats: [{_DstBlend: 10}, {_SoftParticlesEnabled: 1}, "
                   "{_SoftParticlesFarFadeDistance: 3},\n"
                   "      {_CameraFadingEnabled: 1}, {_CameraNearFadeDistance: 1}, "
                   "{_CameraFarFadeDistance: 4}]\n"
                   "  m_ShaderKeywords: _ALPHABLEND_ON _FADING_ON\n",
                   "");
    write_system(MATERIAL, PLAIN);
    const played *result = play("a.prefab", 0, 0);
    assert_near(number_at(result, "emitters[0].render.soft"), 3, 0);
    assert_near(number_at(result, "emitters[0].render.near_fade[1]"), 4, 0);
}

#define NOVA "{fileID: 4800000, guid: 1bc5c6a70411243779ce486a98012125}"
#define MAP(name, more) "{" name ": {m_Texture: {fileID: 2800000, guid: bbbb}" more "}}"
#define CUSTOM_DATA                                                                             \
    "  CustomDataModule: {enabled: 1, mode0: 1, vectorComponentCount0: 2, vector0_0: {scalar: " \
    "3}, vector0_1: " RISING "}\n"

TEST(tiling_and_offset_count_from_the_bottom)
{
    write_material(
        BUILTIN(200),
        "    m_TexEnvs: [" MAP("_MainTex",
                               ", m_Scale: {x: 2, y: 0.5}, m_Offset: {x: 0.25, y: 0.125}") "]\n",
        "  textureSettings: {wrapU: 1}\n");
    write_system(MATERIAL, PLAIN);
    const played *result = play("a.prefab", 0.1, 0);
    assert_string_equal(result->warnings, "");
    // The top edge reads 0.625 from the bottom.
    assert_near(number_at(result, "emitters[0].render.uv_offset[0]"), 0.25, 0);
    assert_near(number_at(result, "emitters[0].render.uv_offset[1]"), 0.375, 0);
    assert_string_equal(text_at(result, "emitters[0].render.wrap"), "clamp");
}

TEST(custom_data_drives_a_nova_dissolve_and_scrolls_its_flow)
{
    write_material(NOVA,
                   "    m_TexEnvs: [" MAP("_BaseMap", "") ", " MAP("_FlowMap", "") ", " MAP(
                       "_AlphaTransitionMap",
                       "") "]\n"
                           "    m_Floats: [{_BlendSrc: 5}, {_BlendDst: 1}, "
                           "{_AlphaTransitionProgressCoord: 11}, {_DissolveSharpness: 0.75},\n"
                           "      {_FlowIntensity: 0.5}, {_FlowIntensityCoord: 1}, "
                           "{_FlowMapOffsetYCoord: 11}]\n"
                           "  m_ValidKeywords: [_DISSOLVE_TRANSITION_ENABLED, "
                           "_FLOW_MAP_TARGET_BASE, _PARALLAX_MAP_TARGET_BASE]\n",
                   "");
    write_system(MATERIAL, "  InitialModule: {startLifetime: {scalar: 2}}\n" CUSTOM_DATA);
    const played *result = play("a.prefab", 0.1, 0);
    assert_string_equal(result->warnings, "A: _PARALLAX_MAP_TARGET_BASE;");
    assert_string_equal(text_at(result, "emitters[0].render.blend"), "additive");
    assert_near(number_at(result, "emitters[0].render.erosion.curve[1][1]"), 1, 0);
    assert_near(number_at(result, "emitters[0].render.erosion_softness"), 0.25, 0);
    assert_near(number_at(result, "emitters[0].render.warp.strength"), 3.5, 0);
    assert_near(number_at(result, "emitters[0].render.warp.uv_scroll[1]"), -0.5, 0);
    assert_string_equal(text_at(result, "emitters[0].render.uv_scroll_by"), "age");
    // Unity's green pushes v up, and Fleck's down.
    assert_int_equal(texture_at(result, "emitters[0].render.warp.texture")->pixels[1], 255 - 0x66);
}

TEST(an_unknown_shader_gets_its_custom_data_and_a_lit_one_its_normal_map)
{
    write_material("{fileID: 4800000, guid: cccc}", TEXTURED, "");
    write_system(MATERIAL, PLAIN CUSTOM_DATA);
    const played *result = play("a.prefab", 0.1, 0);
    assert_string_equal(result->warnings, "A: m_Shader;");
    assert_near(number_at(result, "emitters[0].render.custom[0]"), 3, 0);

    write_material(
        BUILTIN(210),
        "    m_TexEnvs: [" MAP(
            "_BumpMap", "") "]\n    m_Floats: [{_BumpScale: 2}]\n  m_ShaderKeywords: _NORMALMAP\n",
        "");
    result = play("a.prefab", 0.1, 0);
    assert_string_equal(result->warnings, "");
    assert_near(number_at(result, "emitters[0].render.normal_map.strength"), 2, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_CASE(a_texture_takes_its_alpha_and_its_filter_from_its_import_settings),
        SCRATCH_CASE(sprites_are_cut_from_their_sheet_and_play_as_frames),
        SCRATCH_CASE(frames_are_shares_of_the_sheet_or_of_one_row),
        SCRATCH_CASE(an_opaque_material_ignores_every_alpha),
        SCRATCH_CASE(an_unknown_shader_is_judged_by_its_source),
        SCRATCH_CASE(
            a_stretched_billboard_trails_its_particle_and_a_flat_one_is_sized_by_its_diagonal),
        SCRATCH_CASE(a_trail_keeps_its_own_width_and_colour_behind_a_hidden_head),
        SCRATCH_CASE(a_model_is_scaled_and_turned_half_around),
        SCRATCH_CASE(a_particle_is_one_mesh_of_a_model_without_its_nodes_transform),
        SCRATCH_CASE(a_local_particle_turns_with_its_system),
        SCRATCH_CASE(fading_distances_carry_over),
        SCRATCH_CASE(
            a_stretched_billboard_trails_its_particle_and_a_flat_one_is_sized_by_its_diagonal),
        SCRATCH_CASE(tiling_and_offset_count_from_the_bottom),
        SCRATCH_CASE(custom_data_drives_a_nova_dissolve_and_scrolls_its_flow),
        SCRATCH_CASE(an_unknown_shader_gets_its_custom_data_and_a_lit_one_its_normal_map),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
