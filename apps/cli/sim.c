// fleck sim: runs an effect and prints its particles, their number or the state's hash.
#include "command.h"

#include "common/picture.h"
#include "fleck/file.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define OWN_COLUMNS "emitter,id,age,lifetime,x,y,z,vx,vy,vz,width,height,rotation,r,g,b,a,frame"

static bool is_own_column(const char *name)
{
    const size_t length = strlen(name);
    for (const char *column = OWN_COLUMNS; *column; column += *column == ',') {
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
    for (; *name; name++)
        printf(*name == '"' ? "\"%c" : "%c", *name);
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
    size_t most = 1;
    for (int i = 0; fleck_effect_emitter(effect, i); i++)
        most += (size_t)fleck_effect_emitter(effect, i)->attribute_count;
    word_list columns = {calloc(most, sizeof(char *)), 0};
    for (int i = 0; columns.words && fleck_effect_emitter(effect, i); i++) {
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

static bool print_emitter(const stage *scene, int index, const word_list *columns)
{
    const fleck_emitter_info *emitter = fleck_effect_emitter(scene->plan.effects[0], index);
    fleck_instance instance = stage_first(scene);
    fleck_emitter_stats stats = {.size = sizeof stats};
    fleck_emitter_measure(scene->world, instance, index, &stats);
    row *rows = calloc(stats.particles + 1, sizeof *rows);
    if (!rows)
        return false;
    size_t count = fleck_emitter_read(scene->world, instance, index, 0, stats.particles,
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
                printf("%.9g", fleck_emitter_attribute(scene->world, instance, index,
                                                       attribute)[rows[i].slot]);
        }
        putchar('\n');
    }
    free(rows);
    return true;
}

static bool print_table(const stage *scene, fleck_error *error)
{
    word_list columns = attribute_columns(scene->plan.effects[0]);
    if (!columns.words)
        return fleck_fail_memory(error, "fleck");
    bool printed = true;
    fputs(OWN_COLUMNS, stdout);
    for (int i = 0; i < columns.count; i++) {
        fputs(is_own_column(columns.words[i]) ? ",attributes." : ",", stdout);
        print_name(columns.words[i]);
    }
    putchar('\n');
    for (int i = 0; printed && fleck_effect_emitter(scene->plan.effects[0], i); i++)
        printed = print_emitter(scene, i, &columns);
    free(columns.words);
    return printed || fleck_fail_memory(error, "fleck");
}

static bool resume(stage *scene, const char *path, fleck_error *error)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return fleck_fail(error, FLECK_ERROR_FILE, path, NULL, "a snapshot must be a plain file");
    FILE *file = fopen(path, "rb");
    if (!file)
        return fleck_fail(error, FLECK_ERROR_FILE, path, NULL, "cannot read it: %s",
                          strerror(errno));
    void *bytes = malloc((size_t)status.st_size + 1);
    bool restored =
        bytes ? stage_restore(scene, bytes, fread(bytes, 1, (size_t)status.st_size, file), error)
              : fleck_fail_memory(error, NULL);
    free(bytes);
    fclose(file);
    return restored || fleck_fail(error, FLECK_ERROR_INVALID, path, NULL, "%s", error->message);
}

static bool save(const stage *scene, const char *path, fleck_error *error)
{
    size_t size = fleck_world_save(scene->world, FLECK_SNAPSHOT_FILE, NULL, 0);
    void *bytes = malloc(size);
    if (!bytes)
        return fleck_fail_memory(error, path);
    fleck_world_save(scene->world, FLECK_SNAPSHOT_FILE, bytes, size);
    bool saved = fleck_file_write(path, bytes, size, error);
    free(bytes);
    return saved;
}

static bool simulate(stage *scene, const arguments *given, fleck_error *error)
{
    if ((given->save && !path_check_writable(given->save, error)) ||
        (given->resume && !resume(scene, given->resume, error)))
        return false;
    if (scene->time > given->time * (1 + 1e-9))
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, given->resume, NULL,
                          "it was saved at %.9g s, and --time is the absolute end", scene->time);
    stage_advance(scene, given->time);
    warn_of_shedding(stage_measure(scene));
    if (given->save && !save(scene, given->save, error))
        return false;
    if (given->hash)
        printf("%016" PRIx64 "\n", fleck_world_hash(scene->world));
    else if (given->count)
        printf("%zu\n", stage_measure(scene).particles);
    else
        return print_table(scene, error);
    return true;
}

static int run(const arguments *given)
{
    if (isnan(given->time))
        return fail_usage("sim needs --time");
    if (given->hash && given->count)
        return fail_usage("give either --hash or --count");
    cast loaded;
    stage scene = {0};
    fleck_error error;
    int status = cast_load(&loaded, given);
    if (status == EXIT_DONE)
        status = open_stage_until(&scene, &loaded.plan, given->time);
    if (status == EXIT_DONE && !simulate(&scene, given, &error))
        status = fail_with(&error);
    stage_close(&scene);
    cast_release(&loaded);
    return status;
}

static const option options[] = {
    {"--time", "S", "when to stop, in seconds", STORE(NUMBER, time), .max = 1e9},
    {"--hash", NULL, "print only the state's hash", STORE(FLAG, hash)},
    {"--count", NULL, "print only the number of live particles", STORE(FLAG, count)},
    {"--save", "SNAPSHOT", "write the state at the end", STORE(TEXT, save)},
    {"--resume", "SNAPSHOT", "go on from it, with its seed; --time stays absolute",
     STORE(TEXT, resume)},
    {0}};

const command sim_command = {
    .name = "sim",
    .usage = "FILE --time S [OPTIONS]",
    .summary = "Runs an effect and prints its live particles as CSV.",
    .example = "fleck sim campfire.fleck.json --time 2 --seed 7 > particles.csv",
    .min_files = 1,
    .max_files = 1,
    .options = {options, simulating_options},
    .run = run,
};
