// Where the texels of a layer_row in ../layers.c lie, and its flags.

// Each of these four has three texels: a rectangle of an atlas; uv's scale and offset; and its scroll
// by age, the atlas's layer, and whether it is polar.
const int LAYER_MAIN = 0, LAYER_WARP = 3, LAYER_DETAIL = 6, LAYER_MASK = 9;
const int LAYER_KIND = 12;      // flags, decal depth, edge width, Fresnel power
const int LAYER_EDGE_COLOR = 13;
// Each of these has two: a rectangle of the data atlas; and its layer, and a scale or a strength. A
// map's rectangle is its first frame.
const int LAYER_RAMP = 14, LAYER_FRESNEL = 16, LAYER_GLOW = 18;
const int LAYER_NORMAL = 20, LAYER_POSITIVE = 22, LAYER_NEGATIVE = 24, LAYER_MOTION = 26;

const int HAS_BORDER = 1, HAS_WARP = 2, HAS_DETAIL = 4, DETAIL_ADDS = 8, HAS_RAMP = 16,
          RAMP_BY_ALPHA = 32, RAMP_BY_EROSION = 64, ERODES = 128, CUTOUT = 256, HAS_FRESNEL = 512,
          CULLS_BACK = 1024, CULLS_FRONT = 2048, HAS_NORMAL_MAP = 4096, HAS_SIX_WAY = 8192,
          HAS_MOTION = 16384, HAS_GLOW = 32768;
