-- Fleck for LÖVE: the C API as `fleck.C`, a bank's effects, and drawing through plain triangles.
local ffi = require("ffi")

ffi.cdef((love.filesystem.read("fleck.cdef")))
local C = ffi.load(love.filesystem.getSource() .. "/libfleck.so")
local fleck = { C = C }

local failure = ffi.new("fleck_error")

local function check(pointer)
  if pointer == nil then
    error(ffi.string(failure.message), 3)
  end
  return pointer
end

-- Effects point into a bank's bytes, so those are kept from the garbage collector.
local bank_files = {}

-- Returns the bank's effects by name.
function fleck.load_bank(path)
  local file = love.filesystem.newFileData(path)
  table.insert(bank_files, file)

  local definition = C.fleck_bank_defaults()
  definition.name = path
  local bank = check(C.fleck_bank_open(file:getFFIPointer(), file:getSize(), definition, failure))
  ffi.gc(bank, C.fleck_bank_release)

  local effects, index = {}, 0
  while C.fleck_bank_effect_name(bank, index) ~= nil do
    local name = ffi.string(C.fleck_bank_effect_name(bank, index))
    effects[name] = ffi.gc(check(C.fleck_bank_effect(bank, name, nil, failure)), C.fleck_effect_release)
    index = index + 1
  end
  return effects
end

-- Its positions are LÖVE's pixels.
function fleck.new_world()
  local definition = C.fleck_world_defaults()
  definition.y_down = true
  return ffi.gc(check(C.fleck_world_create(definition, failure)), C.fleck_world_destroy)
end

-- Every texture and colour is premultiplied, so these give Fleck's blends.
local blend_modes = {
  [C.FLECK_BLEND_ADDITIVE] = "add",
  [C.FLECK_BLEND_MULTIPLY] = "multiply",
  [C.FLECK_BLEND_SCREEN] = "screen",
}

local shader = love.graphics.newShader([[
  uniform bool straight;
  uniform bool multiplies;

  vec4 effect(vec4 color, Image image, vec2 uv, vec2 position)
  {
      vec4 texel = Texel(image, uv);
      vec4 result = vec4(texel.rgb * color.rgb * (straight ? texel.a : 1.0), texel.a) * color.a;
      return multiplies ? vec4(result.rgb + 1.0 - result.a, 1.0) : result;
  }
]])

local images = {} -- by the hash of their pixels

local function find_image(image)
  local id = tostring(image.id)
  if not images[id] then
    local data = love.image.newImageData(image.width, image.height)
    ffi.copy(data:getFFIPointer(), image.pixels, data:getSize())
    images[id] = love.graphics.newImage(data)
  end
  return images[id]
end

-- That of fleck_vertex, so the vertices are copied as they are.
local vertex_format = {
  { "VertexPosition", "float", 3 },
  { "VertexTexCoord", "float", 2 },
  { "VertexColor", "float", 4 },
}

local mesh, vertices

-- LÖVE's depth runs only from -10 to 10, so each vertex is laid flat.
local function upload(triangles)
  local count = tonumber(triangles.index_count)
  if not mesh or mesh:getVertexCount() < count then
    mesh = love.graphics.newMesh(vertex_format, 2 * count, "triangles", "stream")
    vertices = love.data.newByteData(2 * count * ffi.sizeof("fleck_vertex"))
  end

  local target = ffi.cast("fleck_vertex *", vertices:getFFIPointer())
  for i = 0, count - 1 do
    target[i] = triangles.vertices[triangles.indices[i]]
    target[i].position[2] = 0
  end
  mesh:setVertices(vertices, 1, count)
end

local function draw_run(run, material)
  local image = find_image(material.image)
  image:setFilter(material.nearest and "nearest" or "linear")
  image:setWrap(material["repeat"] and "repeat" or "clamp")

  shader:send("straight", material.blend ~= C.FLECK_BLEND_PREMULTIPLIED)
  shader:send("multiplies", material.blend == C.FLECK_BLEND_MULTIPLY)
  love.graphics.setBlendMode(blend_modes[tonumber(material.blend)] or "alpha", "premultiplied")

  mesh:setTexture(image)
  mesh:setDrawRange(tonumber(run.first_index) + 1, tonumber(run.index_count))
  love.graphics.draw(mesh)
end

local view_definition = C.fleck_view_defaults()
view_definition.color_space = C.FLECK_GAMMA -- LÖVE blends sRGB values as they are
view_definition.cull = false -- the game's transform decides what is on the screen
local view = ffi.gc(check(C.fleck_view_create(view_definition, failure)), C.fleck_view_destroy)

function fleck.draw(world)
  local camera = C.fleck_camera_defaults(love.graphics.getDimensions())
  C.fleck_camera_screen(camera)
  local list = C.fleck_view_draw(view, world, camera)
  local triangles = C.fleck_view_triangles(view)
  if triangles == nil or triangles.index_count == 0 then
    return
  end
  upload(triangles)

  love.graphics.push("all")
  love.graphics.setShader(shader)
  love.graphics.setColor(1, 1, 1)
  for i = 0, tonumber(triangles.run_count) - 1 do
    draw_run(triangles.runs[i], C.fleck_list_material(list, triangles.runs[i].material))
  end
  love.graphics.pop()
end

return fleck
