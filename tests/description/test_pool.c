// The bare pool.
#include "testing.h"

#include "fleck/pool.h"

static fleck_pool *create(int capacity, int columns, uint32_t seed)
{
    fleck_pool_definition definition = fleck_pool_defaults(capacity, columns);
    definition.seed = seed;
    return fleck_pool_create(&definition, NULL);
}

TEST(it_says_when_it_is_full_and_the_last_fills_a_hole)
{
    fleck_pool *pool = create(3, 2, 1);
    for (int i = 0; i < 3; i++) {
        assert_int_equal(fleck_pool_spawn(pool), i);
        fleck_pool_column(pool, 1)[i] = (float)i + 10;
    }
    assert_int_equal(fleck_pool_spawn(pool), -1);
    uint32_t last_key = fleck_pool_keys(pool)[2];
    fleck_pool_kill(pool, 0);
    fleck_pool_kill(pool, 2); // no longer a live slot
    assert_int_equal(fleck_pool_count(pool), 2);
    assert_near(fleck_pool_column(pool, 1)[0], 12, 0);
    assert_int_equal(fleck_pool_keys(pool)[0], last_key);
    assert_int_equal(fleck_pool_spawn(pool), 2);
    assert_near(fleck_pool_column(pool, 1)[2], 0, 0);
    assert_int_not_equal(fleck_pool_keys(pool)[2], last_key);
    assert_int_equal((uintptr_t)fleck_pool_column(pool, 1) % 64, 0);
    assert_null(fleck_pool_column(pool, 2));
    fleck_pool_clear(pool);
    assert_int_equal(fleck_pool_count(pool), 0);
    fleck_pool_destroy(pool);
}

TEST(draws_are_uniform_and_independent_between_salts_and_seeds)
{
    enum { COUNT = 40000 };
    fleck_pool *pools[] = {create(COUNT, 0, 1), create(COUNT, 0, 2)};
    double mean = 0;
    double across_salts = 0;
    double across_seeds = 0;
    for (int i = 0; i < COUNT; i++) {
        uint32_t key = fleck_pool_keys(pools[0])[fleck_pool_spawn(pools[0])];
        uint32_t other = fleck_pool_keys(pools[1])[fleck_pool_spawn(pools[1])];
        double draw = fleck_random(key, 0);
        mean += draw / COUNT;
        across_salts += draw * fleck_random(key, 1) / COUNT;
        across_seeds += draw * fleck_random(other, 0) / COUNT;
    }
    assert_near(mean, 0.5, 0.006); // four deviations
    assert_near(across_salts, 0.25, 0.005);
    assert_near(across_seeds, 0.25, 0.005);
    fleck_pool_destroy(pools[0]);
    fleck_pool_destroy(pools[1]);
}

TEST(a_pool_without_room_is_refused)
{
    assert_null(create(0, 1, 1));
    assert_null(create(1, -1, 1));
    assert_null(fleck_pool_create(NULL, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_says_when_it_is_full_and_the_last_fills_a_hole),
        cmocka_unit_test(draws_are_uniform_and_independent_between_salts_and_seeds),
        cmocka_unit_test(a_pool_without_room_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
