# The tests that run on Mesa and, through ../webgl, in a browser.
set(portable_gl_tests depth failures state stateless targets)
set(portable_pixel_tests blending geometry layers lighting shaders textures)
