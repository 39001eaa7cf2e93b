//! Parallel triangulation of all faces.

use rayon::prelude::*;

use super::{BATCH_LEN, PolygonMesh};
use crate::model::Result;
use crate::model::polygon::{Triangulator, check_polygon_size};

impl PolygonMesh {
    /// Rewrites the per-corner and per-face indices as a triangle list, and clears `face_sizes`.
    pub(super) fn triangulate(&mut self) -> Result<()> {
        let sizes = std::mem::take(&mut self.face_sizes);
        if sizes.iter().all(|&size| size == 3) {
            return Ok(());
        }
        sizes.iter().try_for_each(|&size| check_polygon_size(size as usize))?;
        // The exclusive prefix sum of `sizes` is the first corner of each face.
        let starts = sizes.iter().scan(0, |end, size| Some(std::mem::replace(end, *end + size)));
        let starts = Vec::from_iter(starts);
        // Each batch yields the source corner of each triangle vertex, and each triangle's
        // material.
        let batches = starts.par_chunks(BATCH_LEN).enumerate().map(|(batch, starts)| {
            let mut triangulator = Triangulator::default();
            let (mut corners, mut materials) = (Vec::new(), Vec::new());
            for (face, &start) in (batch * BATCH_LEN..).zip(starts) {
                let indices = &self.position_indices[start as usize..][..sizes[face] as usize];
                let polygon = indices.iter().map(|&index| self.positions[index as usize].into());
                let triangle_list = triangulator.triangulate(polygon);
                corners.extend(triangle_list.iter().map(|corner| start + corner));
                let material = self.material_indices.get(face).into_iter();
                materials.extend(material.cycle().take(triangle_list.len() / 3).copied());
            }
            (corners, materials)
        });
        let (corners, materials): (Vec<Vec<u32>>, Vec<Vec<u32>>) = batches.unzip();
        self.material_indices = materials.concat();
        let Self { position_indices, normals, uvs, colors, .. } = self;
        [position_indices, &mut normals.indices, &mut uvs.indices, &mut colors.indices]
            .into_par_iter()
            .filter(|indices| !indices.is_empty())
            .for_each(|indices| {
                *indices = corners.iter().flatten().map(|&i| indices[i as usize]).collect();
            });
        Ok(())
    }
}
