// Each function has one kind of operation, on arguments that nothing can fold. The first word after
// `lower:` is a pass that MLIR needs before it can lower the function, and `pass:` has one that changes it.

// pass: --convert-scf-to-cf
func.func @for(%n: i8, %step: i8, %x: i32) -> i32 {
  %low = arith.constant -3 : i8
  %seven = arith.constant 7 : i8
  %high = arith.remsi %n, %seven : i8
  %by = arith.andi %step, %seven : i8
  %r = scf.for %i = %low to %high step %by iter_args(%sum = %x) -> i32 : i8 {
    %wide = arith.extsi %i : i8 to i32
    %more = arith.addi %sum, %wide : i32
    scf.yield %more : i32
  }
  return %r : i32
}
// -----
// pass: --convert-scf-to-cf
func.func @while_and_if(%x: i8, %y: i8) -> (i8, i8) {
  %two = arith.constant 2 : i8
  %r:2 = scf.while (%a = %x, %b = %y) : (i8, i8) -> (i8, i8) {
    %goes = arith.cmpi ugt, %a, %two : i8
    scf.condition(%goes) %a, %b : i8, i8
  } do {
  ^bb0(%a: i8, %b: i8):
    %less = arith.cmpi slt, %a, %b : i8
    %next = scf.if %less -> i8 {
      %d = arith.subi %b, %a : i8
      scf.yield %d : i8
    } else {
      scf.yield %a : i8
    }
    %half = arith.divui %a, %two : i8
    scf.yield %half, %next : i8, i8
  }
  return %r#0, %r#1 : i8, i8
}
// -----
// pass: --convert-scf-to-cf
func.func @switches(%small: i3, %x: i32, %y: i32) -> i32 {
  %k = arith.index_castui %small : i3 to index
  %r = scf.index_switch %k -> i32
  case 2 { scf.yield %x : i32 }
  case 5 {
    %s = scf.execute_region -> i32 {
      cf.switch %x : i32, [default: ^other, 1: ^same(%y : i32), 7: ^same(%x : i32)]
    ^same(%v: i32):
      scf.yield %v : i32
    ^other:
      %c = arith.cmpi ult, %x, %y : i32
      %p = arith.muli %x, %y : i32
      cf.cond_br %c, ^same(%p : i32), ^last
    ^last:
      %q = arith.xori %x, %y : i32
      cf.br ^same(%q : i32)
    }
    scf.yield %s : i32
  }
  default { scf.yield %y : i32 }
  return %r : i32
}
// -----
// pass: --convert-scf-to-cf
func.func @parallel(%a: i2, %x: index) -> index {
  %n = arith.index_castui %a : i2 to index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  %r = scf.parallel (%i, %j) = (%c1, %n) to (%c6, %c6) step (%c2, %c1) init (%x) -> index {
    %p = arith.muli %i, %j : index
    scf.reduce(%p : index) {
    ^bb0(%u: index, %v: index):
      %s = arith.addi %u, %v : index
      scf.reduce.return %s : index
    }
  }
  return %r : index
}
// -----
// lower: --scf-forall-to-for
// pass: --scf-forall-to-for
func.func @forall(%k: i2, %x: index) -> index {
  %m = memref.alloca() : memref<4xindex>
  scf.forall (%i) in (4) {
    %v = arith.muli %i, %x : index
    memref.store %v, %m[%i] : memref<4xindex>
  }
  %at = arith.index_castui %k : i2 to index
  %r = memref.load %m[%at] : memref<4xindex>
  return %r : index
}
// -----
// pass: --lower-affine
func.func @affine_maps(%a: i16, %b: i16) -> (index, index, index, index, index) {
  %x = arith.index_cast %a : i16 to index
  %y = arith.index_cast %b : i16 to index
  %floor = affine.apply affine_map<(d0)[s0] -> ((d0 * 3 - s0) floordiv 4)>(%x)[%y]
  %ceil = affine.apply affine_map<(d0) -> (-d0 ceildiv 5 + 2)>(%x)
  %mod = affine.apply affine_map<(d0) -> (d0 mod 6)>(%y)
  %min = affine.min affine_map<(d0, d1) -> (d0, d1 + 1, 9)>(%x, %y)
  %max = affine.max affine_map<(d0, d1) -> (d0 - 2, d1)>(%x, %y)
  return %floor, %ceil, %mod, %min, %max : index, index, index, index, index
}
// -----
// lower: --affine-expand-index-ops
// pass: --affine-expand-index-ops
func.func @linearize(%a: i16, %b: i8) -> (index, index, index, index) {
  %x = arith.index_cast %a : i16 to index
  %y = arith.index_castui %b : i8 to index
  %p:3 = affine.delinearize_index %x into (5, 7) : index, index, index
  %l = affine.linearize_index [%x, %y] by (4, 300) : index
  return %p#0, %p#1, %p#2, %l : index, index, index, index
}
// -----
// pass: --lower-affine
func.func @affine_loops(%a: i3, %k: i3, %x: i32) -> (i32, i32) {
  %n = arith.index_castui %a : i3 to index
  %m = memref.alloca() : memref<8xi32>
  affine.for %i = 0 to 8 {
    affine.store %x, %m[%i] : memref<8xi32>
  }
  affine.for %i = max affine_map<()[s0] -> (1, s0 - 4)>()[%n] to min affine_map<()[s0] -> (s0, 6)>()[%n] step 2 {
    affine.if affine_set<(d0)[s0] : (s0 - d0 - 2 >= 0, d0 mod 2 - 1 == 0)>(%i)[%n] {
      %v = affine.load %m[%i - 1] : memref<8xi32>
      %w = arith.addi %v, %v : i32
      affine.store %w, %m[%i + 1] : memref<8xi32>
    }
  }
  %sum = affine.parallel (%i) = (1) to (symbol(%n)) reduce ("addi") -> i32 {
    %term = arith.index_cast %i : index to i32
    affine.yield %term : i32
  }
  %at = arith.index_castui %k : i3 to index
  %r = memref.load %m[%at] : memref<8xi32>
  return %r, %sum : i32, i32
}
// -----
// pass: --lower-affine
func.func @affine_vectors(%x: i32, %y: i32, %z: i32) -> i32 {
  %m = memref.alloca() : memref<4xi32>
  %v = vector.from_elements %x, %y, %z : vector<3xi32>
  affine.vector_store %v, %m[1] : memref<4xi32>, vector<3xi32>
  affine.prefetch %m[0], read, locality<1>, data : memref<4xi32>
  %w = affine.vector_load %m[2] : memref<4xi32>, vector<2xi32>
  %r = vector.reduction <xor>, %w : vector<2xi32> into i32
  return %r : i32
}
// -----
memref.global "private" constant @table : memref<4x6xi16> = dense<[[1, 2, 3, 4, 5, 6], [7, 8, 9, 10, 11, 12], [13, 14, 15, 16, 17, 18], [19, 20, 21, 22, 23, 24]]>
// pass: --expand-strided-metadata
func.func @views(%a: i1, %b: i1, %c: i3) -> (i16, i16, i16, i16, i16, index, index) {
  %i = arith.index_castui %a : i1 to index
  %j = arith.index_castui %b : i1 to index
  %k = arith.index_castui %c : i3 to index
  %m = memref.get_global @table : memref<4x6xi16>
  %part = memref.subview %m[%i, 1] [2, 2] [2, 3] : memref<4x6xi16> to memref<2x2xi16, strided<[12, 3], offset: ?>>
  %turned = memref.transpose %part (p, q) -> (q, p) : memref<2x2xi16, strided<[12, 3], offset: ?>> to memref<2x2xi16, strided<[3, 12], offset: ?>>
  %r0 = memref.load %turned[%j, %i] : memref<2x2xi16, strided<[3, 12], offset: ?>>
  %column = memref.subview %m[0, %j] [4, 1] [1, 1] : memref<4x6xi16> to memref<4xi16, strided<[6], offset: ?>>
  %r1 = memref.load %column[%i] : memref<4xi16, strided<[6], offset: ?>>
  %flat = memref.collapse_shape %m [[0, 1]] : memref<4x6xi16> into memref<24xi16>
  %r2 = memref.load %flat[%k] : memref<24xi16>
  %cube = memref.expand_shape %m [[0], [1, 2]] output_shape [4, 2, 3] : memref<4x6xi16> into memref<4x2x3xi16>
  %r3 = memref.load %cube[%i, %j, %i] : memref<4x2x3xi16>
  %other = memref.reinterpret_cast %m to offset: [%k], sizes: [2, 2], strides: [5, 2] : memref<4x6xi16> to memref<2x2xi16, strided<[5, 2], offset: ?>>
  %r4 = memref.load %other[%i, %j] : memref<2x2xi16, strided<[5, 2], offset: ?>>
  %loose = memref.cast %m : memref<4x6xi16> to memref<?x?xi16>
  %size = memref.dim %loose, %i : memref<?x?xi16>
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %part : memref<2x2xi16, strided<[12, 3], offset: ?>> -> memref<i16>, index, index, index, index, index
  return %r0, %r1, %r2, %r3, %r4, %size, %offset : i16, i16, i16, i16, i16, index, index
}
// -----
// pass: --canonicalize
func.func @bytes(%x: i32, %k: i2) -> (i8, index) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %raw = memref.alloca() {alignment = 8} : memref<8xi8>
  %word = memref.view %raw[%c4][] : memref<8xi8> to memref<1xi32>
  memref.store %x, %word[%c0] : memref<1xi32>
  memref.prefetch %word[%c0], read, locality<1>, data : memref<1xi32>
  %last = memref.view %raw[%c4][] : memref<8xi8> to memref<4xi8>
  %r = memref.alloca_scope -> i8 {
    %twin = memref.alloca() : memref<4xi8>
    memref.copy %last, %twin : memref<4xi8> to memref<4xi8>
    %at = arith.index_castui %k : i2 to index
    %v = memref.load %twin[%at] : memref<4xi8>
    memref.alloca_scope.return %v : i8
  }
  %rank = memref.rank %raw : memref<8xi8>
  return %r, %rank : i8, index
}
// -----
// lower: --test-vector-to-vector-lowering
// pass: --canonicalize
func.func @moves(%a: i8, %b: i8, %c: i8, %d: i8, %e: i2) -> (i64, i32, i64, i8, i32) {
  %k = arith.index_castui %e : i2 to index
  %v = vector.from_elements %a, %b, %c, %d : vector<4xi8>
  %rows = vector.broadcast %v : vector<4xi8> to vector<2x4xi8>
  %s = vector.shuffle %v, %v [3, 4, 6] : vector<4xi8>, vector<4xi8>
  %put = vector.insert_strided_slice %s, %rows {offsets = [1, 1], strides = [1]} : vector<3xi8> into vector<2x4xi8>
  %turned = vector.transpose %put, [1, 0] : vector<2x4xi8> to vector<4x2xi8>
  %flat = vector.shape_cast %turned : vector<4x2xi8> to vector<8xi8>
  %whole = vector.bitcast %flat : vector<8xi8> to vector<1xi64>
  %r0 = vector.extract %whole[0] : i64 from vector<1xi64>
  %cut = vector.extract_strided_slice %flat {offsets = [3], sizes = [4], strides = [1]} : vector<8xi8> to vector<4xi8>
  %changed = vector.insert %b, %cut[%k] : i8 into vector<4xi8>
  %word = vector.bitcast %changed : vector<4xi8> to vector<1xi32>
  %r1 = vector.to_elements %word : vector<1xi32>
  %mixed = vector.interleave %v, %cut : vector<4xi8> -> vector<8xi8>
  %long = vector.bitcast %mixed : vector<8xi8> to vector<1xi64>
  %r2 = vector.extract %long[0] : i64 from vector<1xi64>
  %even, %odd = vector.deinterleave %flat : vector<8xi8> -> vector<4xi8>
  %r3 = vector.extract %odd[%k] : i8 from vector<4xi8>
  %steps = vector.step : vector<4xindex>
  %narrow = arith.index_cast %steps : vector<4xindex> to vector<4xi8>
  %sum = arith.addi %narrow, %even : vector<4xi8>
  %last = vector.bitcast %sum : vector<4xi8> to vector<1xi32>
  %r4 = vector.extract %last[0] : i32 from vector<1xi32>
  return %r0, %r1, %r2, %r3, %r4 : i64, i32, i64, i8, i32
}
// -----
// lower: --test-vector-scan-lowering
// pass: --test-vector-scan-lowering
func.func @scan(%a: i8, %b: i8, %c: i8, %d: i8) -> (i32, i32, i16) {
  %v = vector.from_elements %a, %b, %c, %d : vector<2x2xi8>
  %first = vector.from_elements %d, %a : vector<2xi8>
  %p, %p.last = vector.scan <mul>, %v, %first {inclusive = true, reduction_dim = 0} : vector<2x2xi8>, vector<2xi8>
  %q, %q.last = vector.scan <add>, %v, %first {inclusive = false, reduction_dim = 1} : vector<2x2xi8>, vector<2xi8>
  %p.flat = vector.shape_cast %p : vector<2x2xi8> to vector<4xi8>
  %q.flat = vector.shape_cast %q : vector<2x2xi8> to vector<4xi8>
  %p.word = vector.bitcast %p.flat : vector<4xi8> to vector<1xi32>
  %q.word = vector.bitcast %q.flat : vector<4xi8> to vector<1xi32>
  %half = vector.bitcast %q.last : vector<2xi8> to vector<1xi16>
  %r0 = vector.extract %p.word[0] : i32 from vector<1xi32>
  %r1 = vector.extract %q.word[0] : i32 from vector<1xi32>
  %r2 = vector.extract %half[0] : i16 from vector<1xi16>
  return %r0, %r1, %r2 : i32, i32, i16
}
// -----
// lower: --lower-vector-multi-reduction
// pass: --lower-vector-multi-reduction
func.func @products(%a: i8, %b: i8, %c: i8, %d: i8) -> (i8, i8, i8) {
  %v = vector.from_elements %a, %b, %c, %d : vector<2x2xi8>
  %w = vector.from_elements %d, %a : vector<2xi8>
  %p = vector.contract {indexing_maps = [affine_map<(i, k) -> (k, i)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]} %v, %w, %w : vector<2x2xi8>, vector<2xi8> into vector<2xi8>
  %o = vector.outerproduct %p, %w, %v : vector<2xi8>, vector<2xi8>
  %m = vector.multi_reduction <maxsi>, %o, %w [0] : vector<2x2xi8> to vector<2xi8>
  %r0 = vector.extract %p[1] : i8 from vector<2xi8>
  %r1 = vector.extract %o[0, 1] : i8 from vector<2x2xi8>
  %r2 = vector.reduction <mul>, %m, %c : vector<2xi8> into i8
  return %r0, %r1, %r2 : i8, i8, i8
}
// -----
// lower: --lower-vector-mask
// pass: --lower-vector-mask
func.func @transfers(%a: i8, %b: i8, %e: i2, %f: i3) -> (i32, i8) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k = arith.index_castui %e : i2 to index
  %n = arith.index_cast %f : i3 to index
  %m = memref.alloca() : memref<3x4xi8>
  %all = arith.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]> : vector<3x4xi8>
  vector.transfer_write %all, %m[%c0, %c0] {in_bounds = [true, true]} : vector<3x4xi8>, memref<3x4xi8>
  %three = vector.broadcast %a : i8 to vector<3xi8>
  %mask = vector.create_mask %n : vector<3xi1>
  vector.mask %mask { vector.transfer_write %three, %m[%c1, %k] : vector<3xi8>, memref<3x4xi8> } : vector<3xi1>
  %turned = vector.transfer_read %m[%c1, %k], %b {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<3x4xi8>, vector<2x2xi8>
  %flat = vector.shape_cast %turned : vector<2x2xi8> to vector<4xi8>
  %word = vector.bitcast %flat : vector<4xi8> to vector<1xi32>
  %r0 = vector.extract %word[0] : i32 from vector<1xi32>
  %some = vector.constant_mask [3] : vector<4xi1>
  %r1 = vector.mask %some { vector.reduction <add>, %flat : vector<4xi8> into i8 } : vector<4xi1> -> i8
  return %r0, %r1 : i32, i8
}
// -----
// pass: --test-vector-emulate-masked-load-store
func.func @masked(%bits: i4, %x: i32) -> (i32, i32, i32, i64) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %m = memref.alloca() : memref<8xi8>
  %all = arith.constant dense<[1, 2, 3, 4, 5, 6, 7, 8]> : vector<8xi8>
  vector.store %all, %m[%c0] : memref<8xi8>, vector<8xi8>
  %b = vector.broadcast %bits : i4 to vector<1xi4>
  %mask = vector.bitcast %b : vector<1xi4> to vector<4xi1>
  %w = vector.broadcast %x : i32 to vector<1xi32>
  %v = vector.bitcast %w : vector<1xi32> to vector<4xi8>
  %at = arith.constant dense<[5, -2, 0, 3]> : vector<4xi32>
  %p = vector.maskedload %m[%c2], %mask, %v : memref<8xi8>, vector<4xi1>, vector<4xi8> into vector<4xi8>
  %q = vector.gather %m[%c2] [%at], %mask, %v : memref<8xi8>, vector<4xi32>, vector<4xi1>, vector<4xi8> into vector<4xi8>
  vector.maskedstore %m[%c0], %mask, %v : memref<8xi8>, vector<4xi1>, vector<4xi8>
  vector.scatter %m[%c2] [%at], %mask, %p : memref<8xi8>, vector<4xi32>, vector<4xi1>, vector<4xi8>
  %now = vector.load %m[%c0] : memref<8xi8>, vector<8xi8>
  %p.word = vector.bitcast %p : vector<4xi8> to vector<1xi32>
  %q.word = vector.bitcast %q : vector<4xi8> to vector<1xi32>
  %long = vector.bitcast %now : vector<8xi8> to vector<1xi64>
  %r0 = vector.extract %p.word[0] : i32 from vector<1xi32>
  %r1 = vector.extract %q.word[0] : i32 from vector<1xi32>
  %r2 = vector.extract %long[0] : i64 from vector<1xi64>
  return %r0, %r1, %x, %r2 : i32, i32, i32, i64
}
// -----
// lower: --test-vector-gather-lowering
func.func @packed(%bits: i4, %x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %m = memref.alloca() : memref<4xi8>
  %all = arith.constant dense<[1, 2, 3, 4]> : vector<4xi8>
  vector.store %all, %m[%c0] : memref<4xi8>, vector<4xi8>
  %b = vector.broadcast %bits : i4 to vector<1xi4>
  %mask = vector.bitcast %b : vector<1xi4> to vector<4xi1>
  %w = vector.broadcast %x : i32 to vector<1xi32>
  %v = vector.bitcast %w : vector<1xi32> to vector<4xi8>
  %p = vector.expandload %m[%c0], %mask, %v : memref<4xi8>, vector<4xi1>, vector<4xi8> into vector<4xi8>
  vector.compressstore %m[%c0], %mask, %v : memref<4xi8>, vector<4xi1>, vector<4xi8>
  %now = vector.load %m[%c0] : memref<4xi8>, vector<4xi8>
  %both = arith.subi %p, %now : vector<4xi8>
  %word = vector.bitcast %both : vector<4xi8> to vector<1xi32>
  %r = vector.extract %word[0] : i32 from vector<1xi32>
  return %r : i32
}
// -----
func.func private @twice(%x: i32) -> (i32, i1) {
  %r, %carry = arith.addui_extended %x, %x : i32, i1
  return %r, %carry : i32, i1
}
// pass: --inline
func.func @calls(%x: i32, %c: i1) -> (i32, index, i1) {
  %r, %carry = call @twice(%x) : (i32) -> (i32, i1)
  %poison = ub.poison : i32
  %s = arith.select %c, %r, %poison : i32
  %width = index.sizeof
  %true = index.bool.constant true
  %three = index.constant 3
  %less = index.sub %width, %three
  %flag = arith.xori %carry, %true : i1
  return %s, %less, %flag : i32, index, i1
}
