//! A builder for small glTF files.

use serde_json::{Value, json};
use softraster_formats::model::Format::Gltf;
use softraster_formats::model::Model;

use crate::helpers::read_model;

/// The vertices of the unit square.
pub(crate) const POSITIONS: [f32; 12] = [0., 0., 0., 1., 0., 0., 1., 1., 0., 0., 1., 0.];

/// A glTF document and its only buffer. Initially one node draws the unit square as a triangle fan.
pub(crate) struct GltfBuilder {
    pub(crate) json: Value,
    pub(crate) data: Vec<u8>,
}

impl GltfBuilder {
    pub(crate) fn new() -> Self {
        let json = json!({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 6}]}],
            "accessors": [], "bufferViews": [], "buffers": [{}],
        });
        let mut gltf = Self { json, data: Vec::new() };
        gltf.add_floats("VEC3", &POSITIONS);
        gltf
    }

    pub(crate) fn primitive_mut(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub(crate) fn add_view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.data.len(), "byteLength": bytes.len()});
        self.data.extend(bytes);
        self.push("bufferViews", view)
    }

    pub(crate) fn add_accessor(
        &mut self,
        element_type: &str,
        component_type: u32,
        count: usize,
        bytes: &[u8],
    ) -> usize {
        let view = self.add_view(bytes);
        self.push(
            "accessors",
            json!({"bufferView": view, "type": element_type,
                "componentType": component_type, "count": count}),
        )
    }

    pub(crate) fn add_floats(&mut self, element_type: &str, values: &[f32]) -> usize {
        let component_count =
            if element_type == "MAT4" { 16 } else { element_type[3..].parse().unwrap_or(1) };
        self.add_accessor(element_type, 5126, values.len() / component_count, &to_le_bytes(values))
    }

    pub(crate) fn to_glb(&self) -> Vec<u8> {
        let text = self.json.to_string() + "\0";
        let [json_len, data_len, total_len] =
            [text.len(), self.data.len(), 28 + text.len() + self.data.len()]
                .map(|len| (len as u32).to_le_bytes());
        [
            &b"glTF\x02\0\0\0"[..],
            &total_len,
            &json_len,
            b"JSON",
            text.as_bytes(),
            &data_len,
            b"BIN\0",
            &self.data,
        ]
        .concat()
    }

    #[track_caller]
    pub(crate) fn read(&self) -> Model {
        read_model(Gltf, self.to_glb())
    }
}

pub(crate) fn to_le_bytes(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}
