import { after, test } from "node:test";

import { assertNear, launch, png, square, write } from "./rig.js";

const browser = await launch();
after(browser.close);

const RED = [255, 0, 0];
const BLUE = [0, 0, 255];
const BLACK = [0, 0, 0];
write("halves.png", png(1, 2, [...RED, 255, ...BLUE, 255]));
// 20 pixels wide, red above and blue below.
const flag = square(
  "#fff",
  { texture: "halves.png", filter: "nearest" },
  { effect: { dimensions: 2 }, start: { size: 20 } },
);

async function setUp(effect) {
  const PIXI = await import("pixi.js");
  const fleck = await (await import("@fleck/web")).createFleck();
  const particles = new (await import("@fleck/web/pixi")).FleckContainer(fleck);
  const renderer = await PIXI.autoDetectRenderer({ width: 100, height: 100, preference: "webgl" });
  const stage = new PIXI.Container();
  const { gl } = renderer;
  particles.play(await fleck.load(effect), { position: [10, 0] });
  stage.addChild(particles).position.set(50, 50);

  function look(...points) {
    particles.update(1 / 60);
    renderer.render(stage);
    return points.flatMap(([x, y]) => {
      const pixel = new Uint8Array(4);
      gl.readPixels(x, 99 - y, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
      return [...pixel.subarray(0, 3)];
    });
  }
  const sprite = (x, y, more) => new PIXI.Sprite({ texture: PIXI.Texture.WHITE, x, y, width: 10, height: 10, ...more });
  Object.assign(window, { PIXI, particles, renderer, stage, look, sprite });
}

function expectColors(name, action, colors, effect = flag) {
  test(name, () =>
    browser.withPage(async (page) => {
      await page.evaluate(setUp, effect);
      assertNear(await page.evaluate(action), colors.flat());
    }),
  );
}

/* global PIXI, particles, renderer, stage, look, sprite */

expectColors(
  "it is drawn in its place among sprites",
  () => {
    stage.addChildAt(sprite(45, 40, { tint: "#00ff00" }), 0);
    stage.addChild(sprite(65, 50, { tint: "#00ff00", alpha: 0.5 }));
    look();
    return look([47, 45], [52, 45], [60, 55], [67, 55], [72, 55]);
  },
  [[0, 255, 0], RED, BLUE, [0, 128, 128], [0, 128, 0]],
);

expectColors(
  "it turns, scales and mirrors with its parents",
  () => {
    particles.angle = 90;
    particles.scale.set(2);
    const turned = look([65, 85], [35, 85], [65, 45]);

    const group = stage.addChild(new PIXI.Container({ isRenderGroup: true, y: 100, scale: { x: 1, y: -1 } }));
    group.addChild(particles).angle = 0;
    return [...turned, ...look([85, 35], [85, 65])];
  },
  [RED, BLUE, BLACK, BLUE, RED],
);

expectColors(
  "a turn leaves a particle's least size as it is",
  () => {
    particles.angle = 90;
    return look([52, 62], [58, 62]);
  },
  [RED, BLACK],
  square("#f00", { min_pixels: 10 }, { effect: { dimensions: 2 } }),
);

expectColors(
  "it takes tint, alpha and a mask",
  () => {
    look();
    stage.alpha = 0.5;
    particles.tint = "#80ffff";
    particles.mask = stage.addChild(new PIXI.Graphics().rect(0, 0, 60, 100).fill("#fff"));
    return look([55, 45], [55, 55], [65, 55]);
  },
  [[64, 0, 0], [0, 0, 128], BLACK],
);

expectColors(
  "a filter sees it upright, and within its bounds",
  () => {
    particles.filters = new PIXI.AlphaFilter({ alpha: 0.5 });
    return look([51, 41], [69, 59], [75, 50]);
  },
  [[128, 0, 0], [0, 0, 128], BLACK],
);

expectColors(
  "a lost context comes back",
  async () => {
    const event = (name) => new Promise((resolve) => renderer.canvas.addEventListener(name, () => setTimeout(resolve)));
    const loser = renderer.gl.getExtension("WEBGL_lose_context");
    look();
    loser.loseContext();
    await event("webglcontextlost");
    loser.restoreContext();
    await event("webglcontextrestored");
    return look([60, 45]);
  },
  [RED],
);
