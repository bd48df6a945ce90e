// Adds an angle to the rotation.
typedef struct {
    fleck_scalar angle;
} rotation_module;

FLECK_FIELDS(rotation) = {
    FLECK_FIELD(SCALAR, rotation_module, angle, .unit = "°", .help = "Adds to the rotation."),
};

FLECK_KERNEL(rotation)(const rotation_module *rotation, fleck_slice *slice)
{
    increase_by(&slice->look->rotation, &rotation->angle, slice);
}

FLECK_MODULE(rotation, "Turns particles to an angle, usually by a curve over the life.",
             .phase = FLECK_LOOK_TURN);
