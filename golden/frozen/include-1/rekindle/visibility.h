
#ifndef RK_API_H
#define RK_API_H

#ifdef RK_STATIC_DEFINE
#define RK_API
#define RK_NO_EXPORT
#else
#ifndef RK_API
#ifdef library_EXPORTS
/* We are building this library */
#define RK_API __attribute__((visibility("default")))
#else
/* We are using this library */
#define RK_API __attribute__((visibility("default")))
#endif
#endif

#ifndef RK_NO_EXPORT
#define RK_NO_EXPORT __attribute__((visibility("hidden")))
#endif
#endif

#ifndef RK_DEPRECATED
#define RK_DEPRECATED __attribute__((__deprecated__))
#endif

#ifndef RK_DEPRECATED_EXPORT
#define RK_DEPRECATED_EXPORT RK_API RK_DEPRECATED
#endif

#ifndef RK_DEPRECATED_NO_EXPORT
#define RK_DEPRECATED_NO_EXPORT RK_NO_EXPORT RK_DEPRECATED
#endif

#if 0 /* DEFINE_NO_DEPRECATED */
#ifndef RK_NO_DEPRECATED
#define RK_NO_DEPRECATED
#endif
#endif

#endif /* RK_API_H */
