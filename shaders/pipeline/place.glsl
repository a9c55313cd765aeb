// Where an object stands: u_to_world, and u_normal_to_world, which keeps only directions.

#if defined(INSTANCED) && defined(VERTEX_STAGE)
attribute vec4 a_row_x;
attribute vec4 a_row_y;
attribute vec4 a_row_z;

#define u_to_world instance_to_world()
#define u_normal_to_world instance_normal_to_world()

mat4 instance_to_world()
{
    return mat4(a_row_x.x, a_row_y.x, a_row_z.x, 0.0, a_row_x.y, a_row_y.y, a_row_z.y, 0.0,
                a_row_x.z, a_row_y.z, a_row_z.z, 0.0, a_row_x.w, a_row_y.w, a_row_z.w, 1.0);
}

// The cofactors, scaled so that the largest is 1.
mat3 instance_normal_to_world()
{
    mat4 axes = instance_to_world();
    mat3 cofactors = mat3(cross(axes[1].xyz, axes[2].xyz), cross(axes[2].xyz, axes[0].xyz),
                          cross(axes[0].xyz, axes[1].xyz));
    vec3 largest = max(max(abs(cofactors[0]), abs(cofactors[1])), abs(cofactors[2]));
    float side = dot(axes[0].xyz, cofactors[0]) < 0.0 ? -1.0 : 1.0;
    return cofactors * (side / max(max(largest.x, largest.y), max(largest.z, 1e-30)));
}
#else
uniform HIGHP mat4 u_to_world;
uniform HIGHP mat3 u_normal_to_world;
#endif
