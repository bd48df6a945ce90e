fleck_test(description_nodes SOURCES test_nodes.c LIBRARIES fleck::core)
fleck_test(description_packs SOURCES test_packs.c LIBRARIES fleck::core)
fleck_test(description_pool SOURCES test_pool.c LIBRARIES fleck::core)
