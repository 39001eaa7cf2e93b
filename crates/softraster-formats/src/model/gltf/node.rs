//! Conversion of a node's transform, instance transforms, light and camera.

use softraster::glam::{DAffine3, DMat4, DQuat, DVec4, Vec3, Vec4};
use softraster::{Camera, Light, LightKind, Node, Projection};

use super::asset::Asset;
use super::json;
use crate::model::Result;

/// Creates a node with only the name and the local transform of `json`.
pub(super) fn create_node(json: &json::Node) -> Node {
    let node = Node { name: json.name.clone().unwrap_or_default(), ..Node::default() };
    match json.matrix.map(|columns| DMat4::from_cols_array(&columns)) {
        // Some exporters write an identity `matrix` in addition to translation, rotation and scale.
        Some(matrix) if matrix != DMat4::IDENTITY => {
            Node { matrix: DAffine3::from_mat4(matrix), ..node }
        }
        _ => Node {
            translation: json.translation.into(),
            rotation: DQuat::from_array(json.rotation),
            scale: json.scale.into(),
            ..node
        },
    }
}

/// Reads the instance transforms of `EXT_mesh_gpu_instancing`.
pub(super) fn read_instances(asset: &Asset<'_>, json: &json::Instancing) -> Result<Vec<DAffine3>> {
    let read_attribute = |semantic: &str| -> Result<Vec<Vec4>> {
        let Some(&index) = json.attributes.get(semantic) else { return Ok(Vec::new()) };
        asset.load_accessor(index)?.read_elements()
    };
    let (translations, rotations, scales) =
        (read_attribute("TRANSLATION")?, read_attribute("ROTATION")?, read_attribute("SCALE")?);
    let build_transform = |index: usize| {
        let get_or = |values: &[Vec4], default: DVec4| {
            values.get(index).map_or(default, |value| value.as_dvec4())
        };
        DAffine3::from_scale_rotation_translation(
            get_or(&scales, DVec4::ONE).truncate(),
            DQuat::from_vec4(get_or(&rotations, DVec4::W).normalize_or(DVec4::W)),
            get_or(&translations, DVec4::ZERO).truncate(),
        )
    };
    let instance_count = translations.len().max(rotations.len()).max(scales.len());
    Ok((0..instance_count).map(build_transform).collect())
}

/// Converts a `KHR_lights_punctual` light. Returns `None` for an unknown light type.
pub(super) fn convert_light(json: &json::Light) -> Option<Light> {
    let json::Spot { inner_cone_angle: inner, outer_cone_angle: outer } = json.spot;
    let kind = match &json.r#type[..] {
        "directional" => LightKind::Directional,
        "point" => LightKind::Point,
        "spot" => LightKind::Spot { inner, outer },
        _ => return None,
    };
    let range = json.range.filter(|&range| range > 0.0).unwrap_or(f32::INFINITY);
    Some(Light { color: Vec3::from(json.color) * json.intensity, range, ..Light::new(kind, 1.0) })
}

pub(super) fn convert_camera(camera: &json::Camera) -> Camera {
    let default = Camera::default();
    let (projection, json) = match (&camera.perspective, &camera.orthographic) {
        (Some(json), _) => (Projection::Perspective { fov: json.yfov }, json),
        (_, Some(json)) => (Projection::Orthographic { height: 2.0 * json.ymag.abs() }, json),
        _ => return default,
    };
    // A perspective projection requires a positive near distance.
    let is_near_valid = json.znear > 0.0 || camera.perspective.is_none();
    let near = if is_near_valid { json.znear } else { default.near };
    Camera { projection, near, far: json.zfar.unwrap_or(f64::INFINITY), ..default }
}
