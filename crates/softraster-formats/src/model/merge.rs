//! Combining several models into one scene.

use super::Model;

impl Model {
    /// Moves the nodes, animations, cameras and warnings of `other` into this model. Coordinates
    /// are not converted: this model keeps its up axis, unit and [`references`](Self::references).
    pub fn append(&mut self, other: Self) {
        let new_id = self.world.append(other.world);
        self.cameras.extend(other.cameras.into_iter().map(|(name, node)| (name, new_id(node))));
        self.warnings.extend(other.warnings);
        for mut animation in other.animations {
            animation.retarget(new_id);
            self.animations.push(animation);
        }
    }
}
