# The tests that run on Mesa and, through ../webgl, in a browser.
set(portable_gl_tests blending depth failures geometry state targets textures)
