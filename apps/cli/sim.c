// fleck sim: runs an effect and prints its particles, their number or the state's hash.
#include "command.h"

#include "common/gpu.h"
#include "common/headless.h"
#include "common/output.h"
#include "effects.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct sim_options {
    double time;
    bool hash, count;
    const char *save, *resume;
    simulation_options simulation;
} sim_options;

#define OWN_COLUMNS "emitter,id,age,lifetime,x,y,z,vx,vy,vz,width,height,rotation,r,g,b,a,frame"

static bool is_own_column(const char *name)
{
    const size_t length = strlen(name);
    for (const char *column = OWN_COLUMNS; *column; column += strspn(column, ",")) {
        if (strcspn(column, ",") == length && !strncmp(column, name, length))
            return true;
        column += strcspn(column, ",");
    }
    return false;
}

static void print_name(const char *name)
{
    bool formula = *name && strchr("=+-@\t\r", *name), quoted = strpbrk(name, ",\"\r\n") != NULL;
    printf("%s%s", quoted ? "\"" : "", formula ? "'" : "");
    for (const char *at = name; *at; at++) {
        if (*at == '"')
            putchar('"');
        putchar(*at);
    }
    printf("%s", quoted ? "\"" : "");
}

static int attribute_index(const fleck_emitter_info *emitter, const char *name)
{
    for (int i = 0; i < emitter->attribute_count; i++)
        if (strcmp(emitter->attribute_names[i], name) == 0)
            return i;
    return -1;
}

// The attributes of all emitters, each name once. NULL words if memory runs out.
static word_list attribute_columns(const fleck_effect *effect)
{
    size_t capacity = 1;
    for (int i = 0; fleck_effect_emitter(effect, i); i++)
        capacity += (size_t)fleck_effect_emitter(effect, i)->attribute_count;
    word_list columns = {calloc(capacity, sizeof(char *)), 0};
    if (!columns.words)
        return columns;

    for (int i = 0; fleck_effect_emitter(effect, i); i++) {
        const fleck_emitter_info *emitter = fleck_effect_emitter(effect, i);
        for (int k = 0; k < emitter->attribute_count; k++) {
            const fleck_emitter_info so_far = {NULL, columns.count, columns.words};
            if (attribute_index(&so_far, emitter->attribute_names[k]) < 0)
                columns.words[columns.count++] = emitter->attribute_names[k];
        }
    }
    return columns;
}

typedef struct row {
    fleck_particle particle;
    size_t slot;
} row;

static int compare_rows(const void *a, const void *b)
{
    uint64_t first = ((const row *)a)->particle.id, second = ((const row *)b)->particle.id;
    return (first > second) - (first < second);
}

static void print_particle(const fleck_particle *particle)
{
    const float values[] = {
        particle->age,        particle->lifetime,   particle->position.x, particle->position.y,
        particle->position.z, particle->velocity.x, particle->velocity.y, particle->velocity.z,
        particle->size.x,     particle->size.y,     particle->rotation,   particle->color.r,
        particle->color.g,    particle->color.b,    particle->color.a,    particle->frame};
    printf(",%" PRIu64, particle->id);
    for (int i = 0; i < FLECK_COUNT_OF(values); i++)
        printf(",%.9g", values[i] + 0.0); // adding 0 turns -0 into 0
}

static bool print_emitter(const simulation *sim, int index, const word_list *columns)
{
    const fleck_emitter_info *emitter = fleck_effect_emitter(sim->plan.effects[0], index);
    fleck_instance instance = simulation_first(sim);
    fleck_emitter_stats stats = {.size = sizeof stats};
    fleck_emitter_measure(sim->world, instance, index, &stats);
    row *rows = calloc(stats.particles + 1, sizeof *rows);
    if (!rows)
        return false;
    size_t count = fleck_emitter_read(sim->world, instance, index, 0, stats.particles,
                                      &rows->particle, sizeof *rows);
    for (size_t i = 0; i < count; i++)
        rows[i].slot = i;
    qsort(rows, count, sizeof *rows, compare_rows);

    for (size_t i = 0; i < count; i++) {
        print_name(emitter->name);
        print_particle(&rows[i].particle);
        for (int column = 0; column < columns->count; column++) {
            int attribute = attribute_index(emitter, columns->words[column]);
            putchar(',');
            if (attribute >= 0)
                printf("%.9g", fleck_emitter_attribute(sim->world, instance, index,
                                                       attribute)[rows[i].slot]);
        }
        putchar('\n');
    }
    free(rows);
    return true;
}

static bool print_table(const simulation *sim, fleck_error *error)
{
    word_list columns = attribute_columns(sim->plan.effects[0]);
    if (!columns.words)
        return fleck_fail_memory(error, "fleck");
    bool printed = true;
    fputs(OWN_COLUMNS, stdout);
    for (int i = 0; i < columns.count; i++) {
        fputs(is_own_column(columns.words[i]) ? ",attributes." : ",", stdout);
        print_name(columns.words[i]);
    }
    putchar('\n');
    for (int i = 0; printed && fleck_effect_emitter(sim->plan.effects[0], i); i++)
        printed = print_emitter(sim, i, &columns);
    free(columns.words);
    return printed || fleck_fail_memory(error, "fleck");
}

static bool resume(simulation *sim, const char *path, fleck_error *error)
{
    const fleck_stamp stamp = fleck_file_stamp(path);
    if (fleck_exists(path) && !stamp.exists)
        return fleck_fail(error, FLECK_ERROR_FILE, path, NULL, "a snapshot must be a plain file");
    FILE *file = fleck_system_open(path);
    if (!file)
        return fleck_fail(error, FLECK_ERROR_FILE, path, NULL, "cannot read it: %s",
                          strerror(errno));
    void *bytes = malloc((size_t)stamp.size + 1);
    bool restored =
        bytes ? simulation_restore(sim, bytes, fread(bytes, 1, (size_t)stamp.size, file), error)
              : fleck_fail_memory(error, NULL);
    free(bytes);
    fclose(file);
    return restored || fleck_fail(error, FLECK_ERROR_INVALID, path, NULL, "%s", error->message);
}

static bool save(const simulation *sim, const fleck_inputs *inputs, const char *path,
                 fleck_error *error)
{
    size_t size = fleck_world_save(sim->world, FLECK_SNAPSHOT_FILE, NULL, 0);
    void *bytes = malloc(size);
    if (!bytes)
        return fleck_fail_memory(error, path);
    fleck_world_save(sim->world, FLECK_SNAPSHOT_FILE, bytes, size);
    bool saved = output_write(inputs, path, bytes, size, error);
    free(bytes);
    return saved;
}

static bool simulate(simulation *sim, const sim_options *options, const fleck_inputs *inputs,
                     fleck_error *error)
{
    // The snapshot that is resumed is not among the inputs, so it may be saved over.
    if (options->save && !fleck_check_output(inputs, options->save, error))
        return false;
    if (options->resume && !resume(sim, options->resume, error))
        return false;
    if (sim->time > options->time * (1 + 1e-9))
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, options->resume, NULL,
                          "it was saved at %.9g s, and --time is the absolute end", sim->time);

    simulation_advance(sim, options->time);
    fleck_compute_wait(sim->world);
    warn_of_shedding(simulation_measure(sim));
    if (options->save && !save(sim, inputs, options->save, error))
        return false;

    if (options->hash)
        printf("%016" PRIx64 "\n", fleck_world_hash(sim->world));
    else if (options->count)
        printf("%zu\n", simulation_measure(sim).particles);
    else
        return print_table(sim, error);
    return true;
}

// With no context at all, the emitters run on the CPU and say so.
static int open_gpu(simulation_plan *plan, headless *context)
{
    fleck_error error;
    const bool opened = headless_open(context, false, &error);
    if (!opened && error.status == FLECK_ERROR_ARGUMENT)
        return fail_with(&error);

    const fleck_compute_definition definition = gpu_definition(plan, GPU_WAITS);
    plan->compute = fleck_compute_create_gl(opened ? headless_loader : NULL, &definition, &error);
    return plan->compute ? EXIT_DONE : fail_with(&error);
}

static int run(word_list files, const void *values)
{
    const sim_options *options = values;
    if (isnan(options->time))
        return fail_usage("sim needs --time");
    if (options->hash && options->count)
        return fail_usage("give either --hash or --count");

    effect_set loaded;
    headless context = {0};
    simulation sim = {0};
    fleck_error error;
    int status = effect_set_load(&loaded, files, &options->simulation);
    if (status == EXIT_DONE && gpu_is_wanted(&loaded.plan))
        status = open_gpu(&loaded.plan, &context);
    if (status == EXIT_DONE)
        status = open_simulation_until(&sim, &loaded.plan, options->time);
    if (status == EXIT_DONE && !simulate(&sim, options, &loaded.inputs, &error))
        status = fail_with(&error);
    simulation_close(&sim);
    fleck_compute_destroy(loaded.plan.compute);
    headless_close(&context);
    effect_set_release(&loaded);
    return status;
}

static const option option_table[] = {
    {"--time", "S", "when to stop, in seconds", STORE(NUMBER, sim_options, time), .max = 1e9},
    {"--hash", NULL, "print only the state's hash", STORE(FLAG, sim_options, hash)},
    {"--count", NULL, "print only the number of live particles", STORE(FLAG, sim_options, count)},
    {"--save", "SNAPSHOT", "write the state at the end", STORE(TEXT, sim_options, save)},
    {"--resume", "SNAPSHOT", "go on from it, with its seed; --time stays absolute",
     STORE(TEXT, sim_options, resume)},
    {0}};

const command sim_command = {
    .name = "sim",
    .usage = "FILE --time S [OPTIONS]",
    .summary = "Runs an effect and prints its live particles as CSV.",
    .example = "fleck sim campfire.fleck.json --time 2 --seed 7 > particles.csv",
    .min_files = 1,
    .max_files = 1,
    .options = {sizeof(sim_options),
                {{option_table, 0}, {simulation_option_table, offsetof(sim_options, simulation)}}},
    .run = run,
};
