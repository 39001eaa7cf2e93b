//! Type-erased shaders. The vertex loop and the fragment loop in this file are the only pipeline
//! code that is instantiated per shader type.

use crate::Mesh;
use crate::shader::*;
use crate::simd::*;

/// The layout of a shader's varyings in [`AttributeSlot`]s.
///
/// Varyings start at slot 1. Slot 0 holds the clip-space position in the vertex shader's output,
/// and the pixel's x, y and facing in the fragment shader's input.
#[derive(Clone, Copy)]
pub(crate) struct VaryingLayout {
    /// The number of `f32` components in the varyings: at most 60.
    pub(super) component_count: usize,
    /// One bit per component whose screen-space derivatives the fragment shader reads.
    pub(super) derivative_mask: u64,
}

impl VaryingLayout {
    const fn new<S: Shader>() -> Self {
        let component_count = <S::Varyings<Baseline> as Packed<Baseline>>::COMPONENT_COUNT;
        assert!(component_count <= 60, "a shader's varyings can have at most 60 f32 components");
        let derivative_mask = <S::Varyings<Baseline> as Packed<Baseline>>::DERIVATIVE_MASK;
        Self { component_count, derivative_mask }
    }

    /// The number of slots per vertex, including slot 0.
    #[inline(always)]
    pub(super) const fn slot_count(self) -> usize {
        1 + self.component_count.div_ceil(4)
    }

    /// The first `slot_count` slots of `scratch`, which grows if it is too short.
    pub(super) fn scratch_slots(self, scratch: &mut Vec<AttributeSlot>) -> &mut [AttributeSlot] {
        if scratch.len() < self.slot_count() {
            *scratch = bytemuck::zeroed_vec(self.slot_count());
        }
        &mut scratch[..self.slot_count()]
    }
}

/// The input of the vertex loop.
pub(crate) struct VertexFetch<'a> {
    pub(super) mesh: &'a Mesh,
    pub(super) instance: u32,
    pub(super) base_vertex: usize,
    /// Up to `MAX_PACKETS` packets of vertex indices, relative to `base_vertex`.
    pub(super) indices: &'a [AlignedU32x16],
}

/// The bits of the unclamped R, G, B and A outputs of one packet.
pub(crate) type FloatColors = [AlignedU32x16; 4];

/// The RGBA color of fragment `index` in `packets`.
#[inline]
pub(super) fn get_float_color(packets: &[FloatColors], index: usize) -> [f32; 4] {
    packets[index / LANES].each_ref().map(|channel| f32::from_bits(channel.0[index % LANES]))
}

/// The dyn-compatible interface of a [`Shader`].
pub(crate) trait ShaderProgram: Sync {
    fn layout(&self) -> VaryingLayout;

    /// Runs the vertex shader, and writes positions and varyings to `slots`.
    fn shade_vertices(&self, level: Level, fetch: &VertexFetch<'_>, slots: &mut [AttributeSlot]);

    /// Runs the fragment shader on `colors.len()` packets of `slots`, at most `MAX_PACKETS`.
    ///
    /// `colors` receives RGBA8 pixels. If `alpha_cutoff` is positive, a pixel is 0 exactly when it
    /// fails the alpha test. `floats`, unless it is empty, receives the unclamped output.
    fn shade_fragments(
        &self,
        level: Level,
        slots: &[AttributeSlot],
        alpha_cutoff: f32,
        colors: &mut [AlignedU32x16],
        floats: &mut [FloatColors],
    );
}

impl<S: Shader> ShaderProgram for S {
    fn layout(&self) -> VaryingLayout {
        const { VaryingLayout::new::<S>() }
    }

    fn shade_vertices(&self, level: Level, fetch: &VertexFetch<'_>, slots: &mut [AttributeSlot]) {
        let VertexFetch { mesh, instance, base_vertex, indices } = *fetch;
        dispatch!(level, simd => {
            let slots = &mut slots[..const { VaryingLayout::new::<S>().slot_count() }];
            for (packet, indices) in (0..MAX_PACKETS).zip(indices) {
                let indices = indices.to_u32x16(simd);
                let vertex = Vertex { lanes: simd, mesh, instance, base_vertex, indices };
                self.vertex(&vertex).write(&mut SlotWriter { slots, packet, component: 0 });
            }
        });
    }

    fn shade_fragments(
        &self,
        level: Level,
        slots: &[AttributeSlot],
        alpha_cutoff: f32,
        colors: &mut [AlignedU32x16],
        floats: &mut [FloatColors],
    ) {
        dispatch!(level, simd => {
            select_fragment_loop(simd, self, slots, alpha_cutoff, colors, floats);
        });
    }
}

/// Shades two packets per iteration if a packet fits in one register, and otherwise one.
#[inline(always)]
fn select_fragment_loop<S: Simd>(
    simd: S,
    shader: &impl Shader,
    slots: &[AttributeSlot],
    alpha_cutoff: f32,
    colors: &mut [AlignedU32x16],
    floats: &mut [FloatColors],
) {
    if const { register_lanes::<S>() == LANES } {
        run_fragment_loop(PacketPair(simd), shader, slots, alpha_cutoff, colors, floats);
    } else {
        run_fragment_loop(simd, shader, slots, alpha_cutoff, colors, floats);
    }
}

#[inline(always)]
fn run_fragment_loop<L: Lanes, S: Shader>(
    lanes: L,
    shader: &S,
    slots: &[AttributeSlot],
    alpha_cutoff: f32,
    colors: &mut [AlignedU32x16],
    floats: &mut [FloatColors],
) {
    let slots = &slots[..const { VaryingLayout::new::<S>().slot_count() }];
    let packet_count = colors.len();
    for first in (0..packet_count).step_by(L::PACKET_COUNT) {
        // With an odd `packet_count`, the last packet fills both halves of its pair.
        let packets = per_packet!(L, i => (first + i).min(packet_count - 1));
        let reader = SlotReader { lanes, slots, packets, derivative_axis: None };
        let (position, facing) = Packed::read(&reader, 0);
        let color = shader.fragment(Packed::read(&reader, 4), &Fragment { position, facing });
        for i in 0..L::PACKET_COUNT {
            let color = color.packet(i);
            if let Some(channels) = floats.get_mut(L::packet(packets, i)) {
                let Vec4 { x, y, z, w } = color;
                *channels = [x.0.into(), y.0.into(), z.0.into(), w.0.into()];
            }
            let mut pixels = color.to_rgba8();
            if alpha_cutoff > 0.0 {
                // A surviving pixel of 0 becomes 1, which is still fully transparent.
                pixels = color.w.cmpge(alpha_cutoff).0.select(pixels.max(1), pixels.splat_like(0));
            }
            colors[L::packet(packets, i)] = pixels.into();
        }
    }
}
