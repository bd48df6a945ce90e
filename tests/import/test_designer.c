// Particle Designer, Starling and cocos2d.
#include "rig.h"

#include <stdio.h>
#include <string.h>
#include <zlib.h>

static void write_pex(const char *settings)
{
    write_format(
        "a.pex",
        "<?xml version='1.0'?>\n<particleEmitterConfig>\n<maxParticles value='100'/>\n"
        "<particleLifeSpan value='2'/><duration value='-1'/>\n"
        "<startParticleSize value='10'/><FinishParticleSize value='30'/>\n"
        "<startColor red='1' green='0' blue='0' alpha='1'/>\n"
        "<finishColor red='0' green='1' blue='0' alpha='0.5'/>\n%s</particleEmitterConfig>",
        settings);
}

static void write_plist(const char *settings)
{
    write_format(
        "a.plist",
        "<?xml version='1.0' encoding='UTF-8'?>\n<plist version='1.0'><dict>\n"
        "<key>maxParticles</key><real>100.0</real><key>particleLifespan</key><integer>2</integer>\n"
        "<key>startParticleSize</key><real>10</real><key>startColorAlpha</key><real>1</real>\n"
        "%s</dict></plist>",
        settings);
}

TEST(starling_has_y_down_and_turns_sprites_clockwise)
{
    write_png("wide.png", 4, 2, 0xFFFFFFFF);
    write_pex(
        "<angle value='300'/><speed value='100'/><gravity x='4' y='20'/><texture name='wide.png'/>"
        "<rotationStart value='10'/><rotationEnd value='50'/>");
    const played *result = play("a.pex", 1.01, 0);
    assert_int_equal(result->count, 50); // maxParticles / lifespan a second
    assert_string_equal(result->warnings, "");
    FOR_PARTICLES(p, result) {
        assert_near(p->position.x, 50 * p->age + 2 * p->age * p->age, 0.01);
        assert_near(p->position.y, 86.6025 * p->age - 10 * p->age * p->age, 0.01);
        assert_near(p->size.x, 10 + 10 * p->age, 0.01);
        assert_near(p->size.y, p->size.x / 2, 0.01);
        assert_near(p->rotation, -10 - 20 * p->age, 0.01);
        assert_near(p->color.g, p->age / 2, 0.001);
        assert_near(p->color.a, 1 - p->age / 4, 0.001);
    }
}

TEST(in_radial_mode_the_place_is_minus_the_radius)
{
    write_pex(
        "<yCoordFlipped value='1'/><emitterType value='1'/><angle value='90'/><speed value='500'/>"
        "<maxRadius value='100'/><minRadius value='40,0'/><rotatePerSecond value='45'/>");
    const played *result = play("a.pex", 1.5, 0);
    FOR_PARTICLES(p, result) {
        double turn = (90 + 45 * p->age) * acos(-1) / 180;
        assert_near(p->position.x, -(100 - 30 * p->age) * cos(turn), 0.05);
        assert_near(p->position.y, -(100 - 30 * p->age) * sin(turn), 0.05);
    }
}

TEST(cocos_has_y_up_and_may_run_backward)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        char settings[512];
        snprintf(settings, sizeof settings,
                 "<key>yCoordFlipped</key><integer>%d</integer><key>speed</key><real>10</real>"
                 "<key>gravityy</key><real>8</real><key>finishParticleSize</key><real>-1</real>",
                 sign);
        write_plist(settings);
        const played *result = play("a.plist", 1, 0);
        FOR_PARTICLES(p, result) {
            assert_near(p->position.x, sign * 10.0 * p->age, 0.01);
            assert_near(p->position.y, sign * 4.0 * p->age * p->age, 0.01);
            assert_near(p->size.x, 10, 0);
        }
    }
}

TEST(a_lifespan_of_zero_fills_the_pool_once_and_half_die_at_birth)
{
    write_plist(
        "<key>maxParticles</key><real>2000</real><key>particleLifespan</key><real>0</real>"
        "<key>particleLifespanVariance</key><real>100</real><key>duration</key><real>0.01</real>");
    assert_in_range(play("a.plist", 0.1, 0)->count, 910, 1090);
}

TEST(blend_factors_are_codes_or_names_and_odd_pairs_are_warned_of)
{
    static const char *const cases[][4] = {{"770", "1", "additive", "texture;"},
                                           {"SOURCE_ALPHA", "GL_DST_ALPHA", "additive", "texture;"},
                                           {"1", "771", "", "texture;"},
                                           {"775", "ONE", "screen", "texture;"},
                                           {"772", "774", "additive", "texture;blendFuncSource;"}};
    for (int i = 0; i < FLECK_COUNT_OF(cases); i++) {
        char settings[256];
        snprintf(settings, sizeof settings,
                 "<blendFuncSource value='%s'/><blendFuncDestination value='%s'/>", cases[i][0],
                 cases[i][1]);
        write_pex(settings);
        const played *result = play("a.pex", 0, 0);
        assert_string_equal(text_at(result, "emitters[0].render.blend"), cases[i][2]);
        assert_string_equal(result->warnings, cases[i][3]);
    }
}

TEST(with_a_source_of_target_alpha_a_fading_particle_keeps_its_light)
{
    write_pex("<blendFuncSource value='772'/><blendFuncDestination value='771'/>");
    const played *result = play("a.pex", 1.9, 0);
    FOR_PARTICLES(p, result) {
        assert_near(p->color.a, 1 - p->age / 4, 0.001);
        assert_near(p->color.g * p->color.a, p->age / 2, 0.002);
    }
}

TEST(an_embedded_tiff_keeps_its_straight_alpha_and_loses_its_path)
{
    // clang-format off
    static const uint8_t tiff[] = {
        'M', 'M', 0, 42, 0, 0, 0, 16,
        200, 100, 50, 10, 1, 2, 3, 255, // two rows of one pixel
        0, 8,                           // tags: number, type, count, value
        1, 0, 0, 3, 0, 0, 0, 1, 0, 1, 0, 0,  // width
        1, 1, 0, 3, 0, 0, 0, 1, 0, 2, 0, 0,  // height
        1, 2, 0, 3, 0, 0, 0, 1, 0, 8, 0, 0,  // bits a sample
        1, 6, 0, 3, 0, 0, 0, 1, 0, 2, 0, 0,  // RGB
        1, 17, 0, 4, 0, 0, 0, 1, 0, 0, 0, 8, // where the pixels are
        1, 21, 0, 3, 0, 0, 0, 1, 0, 4, 0, 0, // samples a pixel
        1, 23, 0, 4, 0, 0, 0, 1, 0, 0, 0, 8, // their bytes
        1, 82, 0, 3, 0, 0, 0, 1, 0, 2, 0, 0, // straight alpha
        0, 0, 0, 0};
    // clang-format on
    uint8_t packed[256] = {0};
    uLongf size = sizeof packed - 2;
    assert_int_equal(compress(packed, &size, tiff, sizeof tiff), Z_OK);
    char settings[512] = "<texture name='../../up:1.png' data='";
    for (size_t bit = 0; bit < 8 * size; bit += 6) {
        int digit = (packed[bit / 8] << 8 | packed[bit / 8 + 1]) >> (10 - bit % 8) & 63;
        settings[strlen(settings)] =
            "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"[digit];
    }
    memcpy(settings + strlen(settings), "'/>", 4);
    write_pex(settings);
    const played *result = play("a.pex", 0, 0);
    assert_string_equal(text_at(result, "emitters[0].render.texture"), "up_1.png");
    assert_memory_equal(texture_at(result, "emitters[0].render.texture")->pixels, tiff + 8, 8);
}

TEST(faults_are_named_with_their_line)
{
    write_pex("<speed value='fast'/>");
    assert_import_fails("a.pex", "line 8: speed must be a finite number");
    write_text("a.pex", "<!DOCTYPE a [\n<!ENTITY b 'c'>]><particleEmitterConfig/>");
    assert_import_fails("a.pex", "line 2: the file declares an XML entity");
    write_text("a.plist", "<plist><dict><key>frames</key><dict/></dict></plist>");
    assert_import_fails("a.plist", "no maxParticles");
    write_pex("");
    int size = (int)strlen(read_text("a.pex"));
    assert_int_equal(refusals_of_cuts("a.pex"), size);
}

TEST(a_binary_property_list_reads_as_its_xml_does)
{
    // clang-format off
    static const char list[] = "bplist00"
        "\xD3\1\2\3\4\5\6"                   // at 8: three keys, then three values
        "\x5CmaxParticles"                   // 15
        "\x5F\x10\x10particleLifespan"       // 28
        "\x55speed"                          // 47
        "\x10\x28"                           // 53: 40
        "\x10\2"                             // 55
        "\x23\xC0\x29\0\0\0\0\0\0"           // 57: -12.5
        "\x08\x0F\x1C\x2F\x35\x37\x39"       // 66: where each object is
        "\0\0\0\0\0\0\1\1" "\0\0\0\0\0\0\0\7" "\0\0\0\0\0\0\0\0" "\0\0\0\0\0\0\0\x42";
    // clang-format on
    write_bytes("a.plist", list, sizeof list - 1);
    const played *result = play("a.plist", 1.01, 0);
    assert_int_equal(result->count, 20);
    FOR_PARTICLES(p, result)
        assert_near(p->position.x, -12.5 * p->age, 1e-3);
    for (size_t size = 6; size < sizeof list - 1; size++) {
        write_bytes("a.plist", list, size);
        assert_import_fails("a.plist", "cut off");
    }
}

TEST(a_binary_property_list_that_doubles_at_each_level_is_refused)
{
    enum { LEVELS = 60, TABLE = 8 + 3 * LEVELS, TRAILER = TABLE + LEVELS };
    uint8_t list[TRAILER + 32] = "bplist00";
    for (int i = 0; i < LEVELS; i++) {
        memcpy(list + 8 + 3 * i,
               (uint8_t[]){i + 1 < LEVELS ? 0xA2 : 0xA0, (uint8_t)(i + 1), (uint8_t)(i + 1)}, 3);
        list[TABLE + i] = (uint8_t)(8 + 3 * i);
    }
    list[TRAILER + 6] = list[TRAILER + 7] = 1;
    list[TRAILER + 15] = LEVELS;
    list[TRAILER + 31] = TABLE;
    write_bytes("a.plist", list, sizeof list);
    assert_import_fails("a.plist", "too large");
}

TEST(the_tail_of_an_older_file_costs_a_warning)
{
    write_text("a.plist", "<plist><dict><key>maxParticles</key><real>10</real>"
                          "<key>particleLifespan</key><real>1</real></dict></plist>AA=</string>");
    const played *result = play("a.plist", 0.55, 0);
    assert_int_equal(result->count, 5);
    assert_string_equal(result->warnings, "plist;texture;");
}

TEST(a_premultiplied_particle_with_no_alpha_adds_its_light)
{
    write_plist("<key>startColorAlpha</key><real>0</real><key>blendFuncSource</key><real>1</real>");
    const played *result = play("a.plist", 1, 0);
    assert_string_equal(text_at(result, "emitters[0].render.blend"), "additive");
    FOR_PARTICLES(p, result)
        assert_near(p->color.a, 1, 0);
}

TEST(fades_and_growth_are_shares_of_the_life)
{
    write_png("a.png", 2, 2, 0xFFFFFFFF);
    write_pex("<spawnTime value='.5'/><fadeInTime value='.25'/><fadeOutTime value='.5'/>"
              "<angle value='30'/><speed value='1'/><emitAngleAlignedRotation value='1'/>"
              "<animation><isAnimated value='1'/></animation>");
    const played *result = play("a.pex", 1.9, 0);
    assert_string_equal(result->warnings, "texture;isAnimated;");
    assert_int_equal(texture_at(result, "emitters[0].render.texture")->width, 2);
    FOR_PARTICLES(p, result) {
        assert_near(p->size.x, (10 + 10 * p->age) * fmin(p->age, 1), 0.05);
        assert_near(p->color.a, (1 - p->age / 4) * fmin(2 * p->age, 1) * fmin(2 - p->age, 1),
                    0.005);
        assert_near(remainder(p->rotation + 30, 360), 0, 0.05);
    }
}

#define REAL(key, value) "<key>" key "</key><real>" #value "</real>"
#define HUNDRED REAL("maxParticles", 100) REAL("particleLifespan", 1)

static const played *play_cocos(const char *pool, const char *settings, double seconds)
{
    write_format("a.plist", "<plist><dict>%s%s</dict></plist>", pool, settings);
    return play("a.plist", seconds, 0);
}

TEST(cocos2d_emits_for_whole_frames)
{
    // 1,200 a second, for one frame and for two.
    const char *pool = REAL("maxParticles", 600) REAL("particleLifespan", 0.5);
    assert_int_equal(play_cocos(pool, REAL("duration", 0.001), 0.25)->count, 20);
    assert_int_equal(play_cocos(pool, REAL("duration", 0.02), 0.25)->count, 40);
    assert_int_equal(play_cocos(pool, REAL("duration", -2), 0.25)->count, 20);
}

TEST(a_sprite_starts_along_the_stored_velocity_which_the_flip_does_not_reverse)
{
    const played *result = play_cocos(HUNDRED,
                                      REAL("angle", 30) REAL("speed", 10) REAL("speedVariance", 30)
                                          REAL("rotationIsDir", 1) REAL("yCoordFlipped", -1),
                                      0.9);
    int backward = 0;
    FOR_PARTICLES(p, result) {
        backward += p->velocity.x > 0;
        assert_near(remainder(p->rotation - (p->velocity.x > 0 ? 210 : 30), 360), 0, 0.1);
    }
    assert_in_range(backward, 15, 45);
}

TEST(a_negative_radius_lies_beyond_the_emitter)
{
    const played *result = play_cocos(HUNDRED,
                                      REAL("emitterType", 1) REAL("maxRadius", 40)
                                          REAL("minRadius", -40) REAL("rotatePerSecond", 90),
                                      0.99);
    assert_string_equal(result->warnings, "texture;");
    FOR_PARTICLES(p, result) {
        assert_near(p->position.x, -(40 - 80 * p->age) * cos(p->age * acos(0)), 0.01);
        assert_near(p->position.y, -(40 - 80 * p->age) * sin(p->age * acos(0)), 0.01);
    }
}

TEST(an_unread_key_is_warned_of_unless_it_is_zero_or_of_the_other_mode)
{
    const played *result =
        play_cocos(HUNDRED, REAL("maxRadius", 9) REAL("speedLimit", 5) REAL("wobble", 0), 0);
    assert_string_equal(result->warnings, "texture;speedLimit;");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_CASE(starling_has_y_down_and_turns_sprites_clockwise),
        SCRATCH_CASE(in_radial_mode_the_place_is_minus_the_radius),
        SCRATCH_CASE(cocos_has_y_up_and_may_run_backward),
        SCRATCH_CASE(a_lifespan_of_zero_fills_the_pool_once_and_half_die_at_birth),
        SCRATCH_CASE(blend_factors_are_codes_or_names_and_odd_pairs_are_warned_of),
        SCRATCH_CASE(with_a_source_of_target_alpha_a_fading_particle_keeps_its_light),
        SCRATCH_CASE(an_embedded_tiff_keeps_its_straight_alpha_and_loses_its_path),
        SCRATCH_CASE(faults_are_named_with_their_line),
        SCRATCH_CASE(a_binary_property_list_reads_as_its_xml_does),
        SCRATCH_CASE(a_binary_property_list_that_doubles_at_each_level_is_refused),
        SCRATCH_CASE(the_tail_of_an_older_file_costs_a_warning),
        SCRATCH_CASE(a_premultiplied_particle_with_no_alpha_adds_its_light),
        SCRATCH_CASE(fades_and_growth_are_shares_of_the_life),
        SCRATCH_CASE(cocos2d_emits_for_whole_frames),
        SCRATCH_CASE(a_sprite_starts_along_the_stored_velocity_which_the_flip_does_not_reverse),
        SCRATCH_CASE(a_negative_radius_lies_beyond_the_emitter),
        SCRATCH_CASE(an_unread_key_is_warned_of_unless_it_is_zero_or_of_the_other_mode),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
