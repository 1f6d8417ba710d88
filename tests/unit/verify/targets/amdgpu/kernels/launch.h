// The little of a device library that these kernels need, for OpenCL and for HIP.
#ifdef __HIP__
#define KERNEL extern "C" __attribute__((global))
#define SHARED __attribute__((shared))
#define DEVICE static __attribute__((device))
#define BOUNDS(n) __attribute__((amdgpu_flat_work_group_size(1, n)))
#endif
#define item(axis) __builtin_amdgcn_workitem_id_##axis()
#define group(axis) __builtin_amdgcn_workgroup_id_##axis()
#define width(axis) __builtin_amdgcn_workgroup_size_##axis()
#define place(axis) (group(axis) * width(axis) + item(axis))
#define fence(order, scope) __builtin_amdgcn_fence(__ATOMIC_##order, scope)
#define meet() (fence(RELEASE, "workgroup"), __builtin_amdgcn_s_barrier(), fence(ACQUIRE, "workgroup"))
#define atomic(op, order, scope, ...) \
  __scoped_atomic_##op(__VA_ARGS__, __ATOMIC_##order, __MEMORY_SCOPE_##scope)
