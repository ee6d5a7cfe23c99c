; Each `=>` comment has the line that is printed there.

(define (range from to)
  (if (< from to) (cons from (range (+ from 1) to)) nil))

(define (tree depth)
  (if (< depth 1) 1 (cons (tree (- depth 1)) (tree (- depth 1)))))

(define (leaves node depth)
  (if (< depth 1) node (+ (leaves (car node) (- depth 1)) (leaves (cdr node) (- depth 1)))))

; The address of each field is held while the square is allocated.
(define (square-all! list)
  (let rest list
    (while rest
      (set-car! rest (* (car rest) (car rest)))
      (set! rest (cdr rest))))
  list)

(define (reverse! list)
  (let done nil
    (while list
      (let rest (cdr list)
        (set-cdr! list done)
        (set! done list)
        (set! list rest)))
    done))

; More roots than there are registers, some of them passed on the stack, and all changing places each trip.
(define (rotate count a b c d e f g h i j k l m n)
  (while (< 0 count)
    (let first a
      (set! a b) (set! b c) (set! c d) (set! d e) (set! e f) (set! f g) (set! g h)
      (set! h i) (set! i j) (set! j k) (set! k l) (set! l m) (set! m n)
      (set! n (if (< first 8) (+ first 100) first)))
    (set! count (- count 1)))
  (cons a (cons b (cons c (cons d (cons e (cons f (cons g
    (cons h (cons i (cons j (cons k (cons l (cons m (cons n nil)))))))))))))))

(define (sum-below limit list)
  (if list
    (if (< (car list) limit) (+ (car list) (sum-below limit (cdr list))) (throw))
    0))

; Two names for one object, and two paths that end alike.
(define (twins pair flag)
  (let same pair
    (if flag (set-car! same (cons pair 1)) (set-car! same (cons 2 pair)))
    (set-car! pair (if flag (cdr (car same)) (car (car same))))
    same))

(define (start)
  (print (range 0 5))                                      ; => (0 1 2 3 4)
  (print (leaves (tree 5) 5))                              ; => 32
  (print (reverse! (square-all! (range 1 7))))             ; => (36 25 16 9 4 1)
  (print (rotate 17 1 2 3 4 5 6 7 8 9 10 11 12 13 14))     ; => (104 105 106 107 8 9 10 11 12 13 14 101 102 103)
  (print (cons (twins (cons 0 5) 1) (twins (cons 0 6) nil))) ; => ((1 . 5) 2 . 6)
  (let list (range 1 10)
    (let log nil
      (print (try (sum-below 10 list) list))               ; => 45
      (print (try (sum-below 5 list) (cdr list)))          ; => (2 3 4 5 6 7 8 9)
      (set-cdr! list
        (try (try (let x (set! log (cons 7 log)) (sum-below 3 list))
                  (let y (set! log (cons 8 log)) (throw)))
             log))
      (print list))))                                      ; => (1 8 7)
