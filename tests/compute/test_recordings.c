// The recorder, with no GPU. Random effects play on kernels that do all their work twice, with the
// CPU's set and by interpreting a recording, and compare the bits.
#include "core/rig.h"
#include "interpreter.h"

#include "compute/world.h"

enum { EFFECTS = 100, MOST_THREADS = 8, MOST_AGE_STEPS = 40 };

static struct {
    uint32_t seed;
    const fleck_effect *effect;
    fleck_tape tape;
    fleck_tables tables;
    size_t births, steps, records;
} trial;

// A store as a pool, with its status.
typedef struct mock_pool {
    fleck_pool_layout layout;
    fleck_pool_status status;
    fleck_uniforms placed;
    fleck_subject subject;
    words buffers[FLECK_BUFFERS];
} mock_pool;

static words zeroed(size_t count)
{
    const words made = {calloc(count + 1, sizeof(uint32_t)), count};
    assert_non_null(made.at);
    return made;
}

static void open_mock(mock_pool *mock, const fleck_uniforms *whole,
                      const fleck_emitter_state *state)
{
    const fleck_store *store = &state->live;
    const uint32_t stride = (uint32_t)store->stride, scratch = (uint32_t)store->width * stride,
                   children = scratch + (uint32_t)state->emitter->plan.scratch_columns * stride,
                   marks = children + (uint32_t)state->emitter->modules.count * stride,
                   parents = marks + stride, ranks = parents + stride;
    *mock = (mock_pool){.layout = {.stride = stride,
                                   .columns = ranks / stride + 1,
                                   .scratch = scratch,
                                   .children = children,
                                   .parents = parents,
                                   .marks = marks}};
    mock->subject = (fleck_subject){
        trial.effect, whole,         emitter_uniforms(whole, state->emitter, &mock->placed),
        state,        &mock->layout, &trial.tables};
    mock->buffers[FLECK_STATUS_BUFFER] =
        (words){(uint32_t *)&mock->status, FLECK_WORDS(mock->status)};
    mock->buffers[FLECK_POOL_BUFFER] = zeroed(ranks + stride);
    memcpy(mock->buffers[FLECK_POOL_BUFFER].at, store->data, children * sizeof(float));
}

static void close_mock(mock_pool *mock)
{
    free(mock->buffers[FLECK_POOL_BUFFER].at);
}

static void run_mock(mock_pool *mock, uint32_t threads)
{
    const fleck_tables *tables = &trial.tables;
    words *table = &mock->buffers[FLECK_TABLE_BUFFER];
    *table = zeroed(tables->words);
    for (int i = 0; i < tables->count; i++)
        memcpy(table->at + tables->spans[i].offset, tables->spans[i].first,
               tables->spans[i].words * sizeof(uint32_t));
    mock->buffers[FLECK_ROW_BUFFER] =
        (words){trial.tape.rows.data, trial.tape.rows.used / sizeof(uint32_t)};
    interpret(&trial.tape, mock->buffers, threads);
    free(table->at);
}

// A recording adds the zero motion of what stands still, which may turn -0 into 0.
static bool is_same(uint32_t a, uint32_t b)
{
    return a == b || !((a | b) << 1) || (isnan(float_of(a)) && isnan(float_of(b)));
}

// The CPU counts a parent's events in a later kernel.
static bool counts_events(const fleck_emitter_state *state, int column)
{
    column -= state->live.width - state->emitter->plan.extra_columns;
    for (const fleck_spawn *spawn = state->emitter->plan.spawns; spawn; spawn = spawn->next)
        if (column >= spawn->counter_column && column < spawn->counter_column +
                                                            (spawn->on >= FLECK_ON_COLLISION) +
                                                            (spawn->on == FLECK_ON_LIFE))
            return true;
    return false;
}

// The store's marks count from `mark_base`.
static void compare_pool(const mock_pool *mock, const char *what, int first, int count,
                         int mark_base)
{
    const fleck_emitter_state *state = mock->subject.state;
    const uint32_t *pool = mock->buffers[FLECK_POOL_BUFFER].at;
    for (int i = first; i < first + count; i++) {
        for (int column = 0; column < state->live.width; column++) {
            const float expected = store_at(&state->live, column)[i],
                        found = float_of(pool[(size_t)column * mock->layout.stride + i]);
            if (!is_same(word_of(expected), word_of(found)) && !counts_events(state, column))
                fail_msg("effect %u, %s of %s: column %d is %.9g, not %.9g", trial.seed, what,
                         state->emitter->name, column, found, expected);
        }
        const int bit = i - mark_base;
        assert_int_equal(pool[mock->layout.marks + i / 32] >> (i % 32) & 1,
                         state->live.marks[bit / 64] >> (bit % 64) & 1);
    }
}

static bool can_be_recorded(const fleck_emitter_state *state)
{
    const fleck_emitter *emitter = state->emitter;
    return !store_has(&state->live, FLECK_GROUP) && !(emitter->plan.needs & FLECK_NEEDS_PARENTS) &&
           !(emitter->shape.spacing && emitter->shape.spacing->is_bolt);
}

static int spawn_twice(const fleck_births *births, int first, int count)
{
    const fleck_emitter_state *state = births->state;
    const int expired = fleck_kernels_scalar.spawn(births, first, count),
              compared = FLECK_MIN(count, MOST_THREADS);
    if (!can_be_recorded(state))
        return expired;

    mock_pool mock;
    open_mock(&mock, births->uniforms, state);
    memset(mock.buffers[FLECK_POOL_BUFFER].at, 0x55, mock.layout.scratch * sizeof(uint32_t));
    mock.status = (fleck_pool_status){.batch_first = (uint32_t)state->live.count,
                                      .batch_count = (uint32_t)compared,
                                      .batch_number = (uint32_t)state->births};
    fleck_birth_row rows[MOST_THREADS];
    for (int i = 0; i < compared; i++) {
        rows[i] = fleck_single_row(births, first + i);
        rows[i].start = (uint32_t)i;
    }

    const fleck_birth_kind kind = {births->inherited != NULL,
                                   births->inherited && births->inherited->has_normal, 0,
                                   births->kept};
    fleck_record_births(&trial.tape, &mock.subject, &kind, rows, (uint32_t)compared);
    run_mock(&mock, (uint32_t)compared);
    compare_pool(&mock, "births", state->live.count, compared, state->live.count);
    close_mock(&mock);
    trial.births += (size_t)compared;
    return expired;
}

static void step_mock(mock_pool *mock, fleck_step_inputs inputs, uint32_t threads)
{
    const fleck_uniforms *present = mock->subject.uniforms;
    const fleck_emitter *emitter = mock->subject.state->emitter;
    double seconds = 0;
    const int steps = inputs.newborn && emitter->plan.lives_start_age
                          ? fleck_age_steps(present, emitter, &seconds)
                          : 0;
    for (int back = steps - 1; back >= -1; back--) {
        const fleck_uniforms past = fleck_past_uniforms(present, seconds, back);
        fleck_subject subject = mock->subject;
        subject.uniforms = back < 0 ? present : &past;
        inputs.ageing = back >= 0;
        inputs.max_step = back == steps - 1 ? FLECK_HUGE : past.step;
        fleck_record_step(&trial.tape, &subject, &inputs);
        run_mock(mock, threads);
    }
}

static void update_twice(fleck_pass *pass)
{
    const fleck_emitter_state *state = pass->state;
    double seconds;
    const bool slow = pass->newborn && state->emitter->plan.lives_start_age &&
                      fleck_age_steps(pass->uniforms, state->emitter, &seconds) > MOST_AGE_STEPS;
    if (!can_be_recorded(state) || slow || (pass->first && !pass->newborn)) {
        fleck_kernels_scalar.update(pass);
        return;
    }

    mock_pool mock;
    open_mock(&mock, pass->uniforms, state);
    fleck_kernels_scalar.update(pass);
    const int compared = FLECK_MIN(pass->count, MOST_THREADS);
    mock.status = (fleck_pool_status){.settled = (uint32_t)pass->first,
                                      .count = (uint32_t)(pass->first + compared)};
    fleck_step_inputs inputs = {
        .newborn = pass->newborn, .flock_buckets = 32, .depth = &(fleck_depth_view){0}};
    while (inputs.flock_buckets < (uint32_t)state->live.count)
        inputs.flock_buckets *= 2;

    step_mock(&mock, inputs, (uint32_t)compared);
    compare_pool(&mock, pass->newborn ? "the first step" : "a step", pass->first, compared,
                 pass->mark_base);
    close_mock(&mock);
    trial.steps += (size_t)compared;
}

static void compare_records(const fleck_source *given, const fleck_frustum *frustum)
{
    fleck_source source = *given;
    source.partial = source.reversed = source.joinable = false;
    source.planes = 0;
    const int count = FLECK_MIN(source.count, MOST_THREADS);
    union {
        fleck_record records[MOST_THREADS];
        fleck_extra extras[MOST_THREADS];
        fleck_values values[MOST_THREADS];
        uint32_t words[8 * MOST_THREADS];
    } expected[3] = {0}, found[3] = {0};
    fleck_kernels_scalar.draw(&(fleck_piece){.source = &source, .count = count}, 1, frustum,
                              (fleck_output){.records = expected[0].records,
                                             .extras = expected[1].extras,
                                             .values = expected[2].values});

    mock_pool mock;
    uint32_t none_hidden[1] = {0};
    open_mock(&mock, source.whole, source.state);
    mock.buffers[FLECK_WORK_BUFFER] = (words){none_hidden, 1};
    for (int stream = 0; stream < 3; stream++)
        mock.buffers[FLECK_RECORD_BUFFER + stream] = (words){found[stream].words, 8 * MOST_THREADS};
    fleck_record_drawing(
        &trial.tape, &mock.subject,
        &(fleck_draw_inputs){&source, frustum, &(fleck_draw_group){0}, 0, (uint32_t)count, false});
    run_mock(&mock, (uint32_t)count);
    close_mock(&mock);

    for (int stream = 0; stream < 3; stream++)
        for (int i = 0; i < 8 * count; i++)
            if (!is_same(found[stream].words[i], expected[stream].words[i]))
                fail_msg("effect %u, stream %d of %s: word %d is %08X, not %08X", trial.seed,
                         stream, source.state->emitter->name, i % 8, found[stream].words[i],
                         expected[stream].words[i]);
    trial.records += (size_t)count;
}

static void draw_twice(fleck_piece *pieces, int count, const fleck_frustum *frustum,
                       fleck_output output)
{
    for (int i = 0; i < count; i++) {
        const fleck_source *source = pieces[i].source;
        const fleck_environment *environment = source->uniforms->environment;
        // With no lag to make up, a recording still mixes two fixed steps, all the way to the last.
        const bool rounds = environment->fixed_step > 0 &&
                            !(environment_lag(environment) * source->uniforms->last_step > 0);
        if (source->render->plan.material.form != FLECK_FORM_SEGMENT &&
            source->store == &source->state->live && !rounds)
            compare_records(source, frustum);
    }
    fleck_kernels_scalar.draw(pieces, count, frustum, output);
}

static void add_surroundings(fleck_world *world, uint32_t frame)
{
    for (int i = 0; i < 3; i++) {
        fleck_force force = fleck_force_defaults((fleck_force_kind)i);
        force.radius = (float)(4 * i);
        fleck_collider collider = fleck_collider_defaults((fleck_collider_kind)i);
        collider.position = fleck_xyz((float)(i == 2 ? frame : 0) / 4, (float)i - 1.5F, 0);
        fleck_world_set_force(world, 2 * i, frame > 3 ? &force : NULL);
        fleck_world_set_collider(world, 3 * i, frame > 1 ? &collider : NULL);
    }
}

static void play_twice(fleck_effect *effect, uint32_t seed)
{
    fleck_kernels kernels = fleck_kernels_scalar;
    kernels.spawn = spawn_twice;
    kernels.update = update_twice;
    kernels.draw = draw_twice;
    trial.seed = seed;
    trial.effect = effect;
    trial.tables = (fleck_tables){0};

    fleck_world_definition definition = fleck_world_defaults();
    // With a clock the newborn always have a pass of their own, as they have on the GPU.
    definition.clock = stopped_clock;
    definition.y_down = seed % 5 == 0;
    definition.z_up = seed % 5 == 1;
    definition.fixed_step = seed % 3 ? 0 : 0.04;
    scene stage = scene_in(&definition, effect);
    stage.world->kernels = &kernels;
    fleck_world_set_quality(stage.world, seed % 4 ? 1 : 0.6F);
    for (uint32_t frame = 0; frame < 8; frame++) {
        fleck_transform where = fleck_at((float)frame * (float)(seed % 2), 0, 0);
        where.rotation = fleck_turn(fleck_xyz(0, 0, 1), (float)(frame * (seed % 4)) * 9);
        where.scale.x = seed % 7 ? 1 : -2;
        fleck_instance_move(stage.world, stage.instance, where);
        add_surroundings(stage.world, frame);
        fleck_world_step(stage.world, 0.12 * fleck_random(seed, frame));
        draw(&stage);
    }
    scene_end(&stage);
}

TEST(recordings_of_random_effects_give_the_bits_of_the_cpu)
{
    const char *more = getenv("FLECK_RANDOM_EFFECTS");
    for (uint32_t seed = 0; seed < (more ? strtoul(more, NULL, 10) : EFFECTS); seed++)
        play_twice(random_effect(seed), seed);
    fleck_tape_release(&trial.tape);
    assert_true(trial.births > 20 * EFFECTS && trial.steps > 100 * EFFECTS &&
                trial.records > 20 * EFFECTS);
}

TEST(repeated_and_unused_work_is_left_out)
{
    fleck_tape tape = {0};
    fleck_tape_open(&tape);
    const uint32_t thread = fleck_tape_add(&tape, FLECK_TAPE_THREAD, 0, 0, 0, 0);
    uint32_t triples[2];
    for (int i = 0; i < 2; i++)
        triples[i] = fleck_tape_add(&tape, FLECK_TAPE_BITS_MULTIPLY, 0, thread,
                                    fleck_tape_value(&tape, 3, true), 0);
    fleck_tape_add(&tape, FLECK_TAPE_LOAD, 1, fleck_tape_value(&tape, 1000, false), 0, 0);
    fleck_tape_add(&tape, FLECK_TAPE_STORE, 0, thread,
                   fleck_tape_add(&tape, FLECK_TAPE_BITS_ADD, 0, triples[0], triples[1], 0), 0);

    // What stays is 0, the thread, 3, one product, the sum and the store.
    uint32_t results[3];
    assert_int_equal(interpret(&tape, (words[FLECK_BUFFERS]){{results, 3}}, 3), 6);
    assert_int_equal(results[2], 12);
    fleck_tape_release(&tape);
}

TEST(arithmetic_of_the_host_on_a_particles_value_refuses_the_recording)
{
    fleck_tape tape = {0};
    fleck_tape_open(&tape);
    const uint32_t thread = fleck_tape_add(&tape, FLECK_TAPE_THREAD, 0, 0, 0, 0),
                   box = fleck_tape_box(&tape, thread);
    assert_int_equal(fleck_tape_unbox(&tape, box, false), thread);
    assert_null(tape.refusal);

    volatile float value = float_of(box);
    fleck_tape_unbox(&tape, word_of(value * 2), false);
    assert_non_null(tape.refusal);
    fleck_tape_release(&tape);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(recordings_of_random_effects_give_the_bits_of_the_cpu),
        cmocka_unit_test(repeated_and_unused_work_is_left_out),
        cmocka_unit_test(arithmetic_of_the_host_on_a_particles_value_refuses_the_recording),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
