//! GLSL shaders for the 3D scenes. Each does the same arithmetic as the corresponding shader in
//! `bench/harness/src/backend_3d/shaders.rs`.

use workloads::scenes::{ALPHA_CUTOFF, LIGHT_DIRECTION, Shading};

/// The name and component count of each vertex attribute, indexed by location.
pub const ATTRIBUTES: [(&str, i32); 5] =
    [("position", 3), ("normal", 3), ("tangent", 4), ("uv", 2), ("color", 4)];

const FRAGMENT_PRELUDE: &str = "
    uniform vec3 eye;
    uniform sampler2D map0, map1, map2;
    out vec4 frag_color;

    vec4 phong(vec3 albedo, vec3 normal, vec3 position) {
        normal = normalize(normal);
        vec3 half_vector = normalize(LIGHT_DIRECTION + normalize(eye - position));
        float specular = 0.4 * pow(max(dot(normal, half_vector), 0.0), 32.0);
        return vec4(albedo * (0.1 + 0.9 * max(dot(normal, LIGHT_DIRECTION), 0.0)) + specular, 1.0);
    }";

const PBR_BODY: &str = "
    vec3 albedo = pow(texture(map0, v_uv).rgb, vec3(2.2));
    vec3 map_normal = texture(map1, v_uv).xyz * 2.0 - 1.0;
    vec4 metallic_roughness = texture(map2, v_uv);
    vec3 vertex_normal = normalize(v_normal), tangent = normalize(v_tangent.xyz);
    vec3 normal = normalize(tangent * map_normal.x + cross(vertex_normal, tangent) * map_normal.y
        + vertex_normal * map_normal.z);
    vec3 view = normalize(eye - v_position);
    vec3 half_vector = normalize(LIGHT_DIRECTION + view);
    float n_dot_l = max(dot(normal, LIGHT_DIRECTION), 0.0);
    float n_dot_v = max(dot(normal, view), 1e-4);
    float n_dot_h = max(dot(normal, half_vector), 0.0);
    float alpha = metallic_roughness.g * metallic_roughness.g, alpha2 = alpha * alpha;
    float ggx_denominator = n_dot_h * n_dot_h * (alpha2 - 1.0) + 1.0;
    float smith_denominator = n_dot_l * sqrt(n_dot_v * n_dot_v * (1.0 - alpha2) + alpha2)
        + n_dot_v * sqrt(n_dot_l * n_dot_l * (1.0 - alpha2) + alpha2);
    float one_minus_v_dot_h = 1.0 - max(dot(view, half_vector), 0.0);
    float one_minus_v_dot_h2 = one_minus_v_dot_h * one_minus_v_dot_h;
    vec3 fresnel = mix(mix(vec3(0.04), albedo, metallic_roughness.b),
        vec3(1.0), one_minus_v_dot_h2 * one_minus_v_dot_h2 * one_minus_v_dot_h);
    vec3 brdf = (1.0 - fresnel) * (1.0 - metallic_roughness.b) * albedo
        + fresnel * (0.5 * alpha2 / (smith_denominator * ggx_denominator * ggx_denominator));
    frag_color = vec4(pow(brdf * (n_dot_l * (3.0 / 3.14159265)) + 0.1 * albedo,
        vec3(1.0 / 2.2)), 1.0);";

/// Returns the vertex and fragment shader sources. Only the attributes that the fragment shader
/// reads become varyings.
pub fn generate_sources(shading: Shading) -> [String; 2] {
    let body = match shading {
        Shading::White => "frag_color = vec4(1.0);",
        Shading::VertexColor => "frag_color = v_color;",
        Shading::Texture => "frag_color = texture(map0, v_uv);",
        Shading::Cutout => {
            "frag_color = texture(map0, v_uv); if (frag_color.a < ALPHA_CUTOFF) discard;"
        }
        Shading::Phong => "frag_color = phong(vec3(0.8, 0.6, 0.4), v_normal, v_position);",
        Shading::PhongTexture => {
            "frag_color = phong(texture(map0, v_uv).rgb, v_normal, v_position);"
        }
        Shading::Pbr => PBR_BODY,
    };
    let [mut vertex, mut fragment] = ["#version 330\n"; 2].map(String::from);
    let mut varying_assignments = String::new();
    for (location, (name, component_count)) in ATTRIBUTES.into_iter().enumerate() {
        vertex += &format!("layout(location = {location}) in vec{component_count} {name};\n");
        if body.contains(&format!("v_{name}")) {
            vertex += &format!("out vec{component_count} v_{name};\n");
            fragment += &format!("in vec{component_count} v_{name};\n");
            varying_assignments +=
                &format!("v_{name} = {};", if location == 0 { "world_position" } else { name });
        }
    }
    vertex += &format!(
        "uniform mat4 view_projection;
        uniform vec3 offset;
        void main() {{
            vec3 world_position = position + offset;
            gl_Position = view_projection * vec4(world_position, 1.0);
            {varying_assignments}
        }}"
    );
    let [x, y, z] = LIGHT_DIRECTION.to_array();
    fragment += &format!("const float ALPHA_CUTOFF = {ALPHA_CUTOFF};");
    fragment += &format!("const vec3 LIGHT_DIRECTION = vec3({x}, {y}, {z});");
    fragment += &format!("{FRAGMENT_PRELUDE} void main() {{ {body} }}");
    [vertex, fragment]
}
