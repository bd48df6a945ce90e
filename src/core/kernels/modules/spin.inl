// Adds to the spin. A steady spin is multiplied by the age when drawn; any other is summed.
typedef struct {
    fleck_scalar speed;
} spin_module;

#ifdef FLECK_DEFINING
FLECK_FIELDS(spin) = {
    FLECK_FIELD(SCALAR, spin_module, speed, .unit = "°/s",
                .help = "Adds to the start spin; the rotation is its integral."),
};

static bool spin_plan(void *data, fleck_emitter *emitter, fleck_reader *reader)
{
    (void)reader;
    unsigned depends = ((spin_module *)data)->speed.is.depends;
    plan_summed(emitter, depends);
    emitter->plan.needs |= depends & ~(unsigned)FLECK_BY_KEY ? FLECK_NEEDS_SPIN : 0;
    return true;
}

FLECK_MODULE(spin, "Spins particles.", .phase = FLECK_PHASE_SPIN, .plan = spin_plan);
#else
FLECK_KERNEL(spin)(const spin_module *spin, fleck_particle_block *block)
{
    increase_by(&block->look->spin, &spin->speed, block);
}
#endif
