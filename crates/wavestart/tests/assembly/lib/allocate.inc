next_register = 0
total = 0

.macro ALLOCATE name:req, count=1
  \name = next_register
  next_register = next_register + (\count)
.endm

.macro ADD_UP first, rest:vararg
  .ifb \first
    .exitm
  .endif
  total = total + \first
  ADD_UP \rest
.endm
