//! Handing quads to macroquad.

use macroquad::{
    miniquad::{BlendFactor, BlendState, BlendValue, Equation},
    prelude::*,
};

/// Below macroquad's 5,000 indices a draw call.
const QUADS_PER_MESH: usize = 800;

// macroquad's own shader keeps texture coordinates in `lowp`, which on phones is too coarse for an
// atlas, and it does not take premultiplied alpha.
const VERTEX: &str = "#version 100
attribute vec3 position;
attribute vec2 texcoord;
attribute vec4 color0;
varying highp vec2 uv;
varying lowp vec4 tint;
uniform mat4 Projection;
void main() {
    gl_Position = Projection * vec4(position, 1);
    tint = vec4(color0.rgb * color0.a / 255.0, color0.a) / 255.0;
    uv = texcoord;
}";
const FRAGMENT: &str = "#version 100
varying highp vec2 uv;
varying lowp vec4 tint;
uniform sampler2D Texture;
void main() {
    gl_FragColor = tint * texture2D(Texture, uv);
}";

pub struct Gpu {
    material: Material,
    mesh: Mesh,
}

impl Gpu {
    pub fn new() -> Result<Self, macroquad::Error> {
        let over = BlendState::new(
            Equation::Add,
            BlendFactor::One,
            BlendFactor::OneMinusValue(BlendValue::SourceAlpha),
        );
        let pipeline_params = PipelineParams {
            color_blend: Some(over),
            ..Default::default()
        };
        let shader = ShaderSource::Glsl {
            vertex: VERTEX,
            fragment: FRAGMENT,
        };
        let material = load_material(
            shader,
            MaterialParams {
                pipeline_params,
                ..Default::default()
            },
        )?;
        let mesh = Mesh {
            vertices: Vec::new(),
            indices: Vec::new(),
            texture: None,
        };
        Ok(Self { material, mesh })
    }

    /// `quads` are in device pixels, clockwise from the top left.
    pub fn draw(&mut self, screen: Vec2, texture: &Texture2D, quads: &[[Vertex; 4]]) {
        set_camera(&Camera2D {
            target: screen / 2.0,
            zoom: 2.0 / screen,
            ..Default::default()
        });
        gl_use_material(&self.material);
        self.mesh.texture = Some(texture.clone());
        for quads in quads.chunks(QUADS_PER_MESH) {
            self.mesh.vertices.clear();
            self.mesh.vertices.extend_from_slice(quads.as_flattened());
            self.mesh.indices.clear();
            let corners = (0..quads.len() as u16)
                .flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| 4 * quad + corner));
            self.mesh.indices.extend(corners);
            draw_mesh(&self.mesh);
        }
    }
}
