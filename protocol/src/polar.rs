//! How cameras report a point.

use rabona_kinematics::Vec3;
use rabona_kinematics::frames::Head;

/// A point as the camera reports it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Polar {
    /// From the camera.
    pub distance: f64,
    /// Left positive.
    pub azimuth: f64,
    /// Up positive.
    pub elevation: f64,
}

impl Polar {
    /// The polar coordinates of a point.
    pub fn of(point: Vec3<Head>) -> Self {
        let elevation = (point.z() / point.xy().length()).atan();
        Self { distance: point.length(), azimuth: point.xy().angle(), elevation }
    }

    /// The Cartesian point.
    #[inline]
    pub fn point(self) -> Vec3<Head> {
        let (sin, cos) = rabona_kinematics::trig::sin_cos(self.elevation);
        rabona_kinematics::Vec2::from_angle(self.azimuth).with_z(sin / cos) * (self.distance * cos)
    }
}
